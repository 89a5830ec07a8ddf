package eventlog

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/catalog"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/platform/quickjson"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// inlineLimit is the size past which a commit's facts move to a blob.
const inlineLimit = 64 << 10

// factOverhead is about the room that a fact takes besides its data.
const factOverhead = 64

// sealedField is the field of a fact that is stored encrypted.
const sealedField = "Sealed"

// encode makes the signed commit of a change. It has no sequence yet.
func (l *Log) encode(ctx context.Context, actor fact.Actor, change Change) (Commit, error) {
	if l.vault == nil {
		return Commit{}, errors.New("appending needs the master key")
	}
	c := Commit{Envelope: Envelope{
		Version: Version, ID: rand.Text(), At: time.Now().UTC().Truncate(time.Microsecond), Actor: actor,
		Prev: change.After.Hash, First: change.After.Facts + 1,
	}}
	size := 0
	for i, f := range change.Facts {
		var original *Stamp
		if c, isCopy := f.(fact.Copy); isCopy {
			f, original = c.Entry.Fact, &Stamp{c.Entry.At, c.Entry.Actor}
		}
		stored, err := l.store(change.Subject, f)
		if err != nil {
			return Commit{}, fmt.Errorf("encode %s: %w", f.Type(), err)
		}
		stored.Original = original
		size += factOverhead + len(stored.Data) + len(stored.Sealed)
		c.Facts = append(c.Facts, stored)
		c.Entries = append(c.Entries, c.entry(i, f))
	}
	envelope := c.Envelope
	if size > inlineLimit {
		payload, err := json.Marshal(c.Facts)
		if err != nil {
			return Commit{}, err
		}
		name := streams.Parse(change.Subject)
		b, err := l.blobs.Put(ctx, name.Account, name.ID, "commit.json", "application/json", payload)
		if err != nil {
			return Commit{}, storeFault(err)
		}
		c.Blob, envelope.Blob, envelope.Facts = b.ID, b.ID, nil
	}
	body, err := quickjson.Marshal(envelope)
	if err != nil {
		return Commit{}, err
	}
	keyID, signature := l.vault.Sign(signed(change.Subject, body))
	c.Record = Record{Subject: change.Subject, Body: body, KeyID: keyID, Signature: base64.StdEncoding.EncodeToString(signature)}
	return c, nil
}

func (l *Log) store(subject string, f fact.Fact) (StoredFact, error) {
	known, ok := l.types[f.Type()]
	if !ok || known.goType != reflect.TypeOf(f) {
		return StoredFact{}, fmt.Errorf("%T is not in the catalogue of facts", f)
	}
	data, err := json.Marshal(f)
	stored := StoredFact{Type: f.Type(), Data: data}
	if err != nil || known.sealed == nil {
		return stored, err
	}
	if secret := reflect.ValueOf(f).FieldByIndex(known.sealed); !secret.IsZero() {
		plain, err := json.Marshal(secret.Interface())
		if err != nil {
			return StoredFact{}, err
		}
		stored.Sealed = l.vault.Seal(subject, plain)
	}
	return stored, nil
}

// Decode reads a record's facts. A record that cannot be read gives
// fault.HistoryBroken; any other error is passing.
func (l *Log) Decode(ctx context.Context, r Record) (Commit, error) {
	broken := func(err error) (Commit, error) {
		return Commit{}, fault.New(fault.HistoryBroken, "commit %d of %s cannot be read: %v", r.Seq, r.Subject, err)
	}
	c := Commit{Record: r}
	if err := quickjson.Unmarshal(r.Body, &c.Envelope); err != nil {
		return broken(err)
	}
	if c.Version != Version {
		return broken(fmt.Errorf("its format is version %d, and this release reads version %d", c.Version, Version))
	}
	if c.Blob != "" {
		_, payload, err := l.blobs.Get(ctx, streams.Parse(r.Subject).Account, c.Blob)
		if fault.Is(err, fault.NotFound) {
			return broken(fmt.Errorf("its blob %s is missing", c.Blob))
		} else if err != nil {
			return Commit{}, err
		}
		if err := quickjson.Unmarshal(payload, &c.Facts); err != nil {
			return broken(err)
		}
	}
	c.Entries = make([]fact.Entry, len(c.Facts))
	for i, stored := range c.Facts {
		f, unknown, err := l.load(r.Subject, stored)
		if err != nil {
			return broken(fmt.Errorf("%s: %w", stored.Type, err))
		}
		c.Entries[i], c.Unknown = c.entry(i, f), cmp.Or(c.Unknown, unknown)
	}
	return c, nil
}

// load also says what it did not know, if that matters.
func (l *Log) load(subject string, stored StoredFact) (_ fact.Fact, unknown string, _ error) {
	known, ok := l.types[stored.Type]
	if !ok {
		return fact.Unknown{Name: stored.Type}, fmt.Sprintf("the fact %q", stored.Type), nil
	}
	value := reflect.New(known.goType)
	field, err := quickjson.UnmarshalNoting(stored.Data, value.Interface())
	if err != nil {
		return nil, "", err
	} else if field != "" && known.strict {
		unknown = fmt.Sprintf("the field %q of %s", field, stored.Type)
	}
	if stored.Sealed != "" && known.sealed != nil && l.opens {
		plain, err := l.vault.Open(subject, stored.Sealed)
		if err != nil {
			return nil, "", err
		}
		if err := quickjson.Unmarshal(plain, value.Elem().FieldByIndex(known.sealed).Addr().Interface()); err != nil {
			return nil, "", err
		}
	}
	f, _ := value.Elem().Interface().(fact.Fact)
	return f, unknown, nil
}

// factType is what the codec needs to know of one type of fact.
type factType struct {
	goType reflect.Type
	sealed []int
	strict bool
}

func factTypes(catalogue []fact.Fact) map[string]factType {
	types := make(map[string]factType, len(catalogue))
	for _, f := range catalogue {
		t := factType{goType: reflect.TypeOf(f), strict: catalog.Strict(f)}
		if field, ok := t.goType.FieldByName(sealedField); ok {
			t.sealed = field.Index
		}
		types[f.Type()] = t
	}
	return types
}
