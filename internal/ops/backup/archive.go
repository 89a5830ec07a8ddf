// Package backup saves an installation's streams to one file, and restores them.
package backup

import (
	"archive/zip"
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/ramtrail/ramtrail/internal/store/blob"
	"github.com/ramtrail/ramtrail/internal/store/vault"
	"github.com/ramtrail/ramtrail/streams"
)

const (
	format       = 1
	manifestFile = "manifest.json"
	// maxSmallFile bounds the files of a backup that are read into memory.
	maxSmallFile = 256 << 20
)

// order is that in which the streams are saved: each before those that its
// commits refer to. The two feeds and SQL are derived again instead.
func order() []string {
	return []string{streams.Runs, streams.Actions, streams.Computers, streams.Accounts, blob.Stream}
}

// A stream's two files have the names that the nats CLI gives them.
func dataFile(stream string) string   { return stream + "/stream.arc.s2" }
func configFile(stream string) string { return stream + "/backup.json" }
func profileFile(i int) string        { return fmt.Sprintf("profiles/%d", i) }

// Manifest describes a backup.
type Manifest struct {
	Version int       `json:"v"`
	At      time.Time `json:"at"`
	Release string    `json:"release"`
	// PublicKeys are those of the master keys that the streams need, oldest first.
	PublicKeys  []ed25519.PublicKey `json:"public_keys"`
	HasKey      bool                `json:"master_key_included"`
	Commits     uint64              `json:"commits"`
	StreamBytes uint64              `json:"stream_bytes"`
	// Profiles were replaced while the blobs were being saved, and have a file each.
	Profiles []blob.Name `json:"profiles,omitempty"`
}

// Fits returns why a vault cannot serve the backup, if it cannot.
func (m Manifest) Fits(v *vault.Vault) error {
	for _, key := range m.PublicKeys {
		if !v.Has(vault.KeyID(key)) {
			return fmt.Errorf("the master key is not the one that the backup was written with, whose id is %s", vault.KeyID(key))
		}
	}
	return nil
}

// Archive is a backup that is open for reading.
type Archive struct {
	Manifest
	files *zip.Reader
}

// Open reads a backup through once, so that a damaged one is refused before anything is changed.
func Open(files *zip.Reader) (*Archive, error) {
	a := &Archive{files: files}
	text, err := a.read(manifestFile)
	if err == nil {
		err = json.Unmarshal(text, &a.Manifest)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("it is not a ramtrail backup: %w", err)
	case a.Version != format:
		return nil, fmt.Errorf("its format is version %d, and this release reads version %d", a.Version, format)
	case len(a.PublicKeys) == 0:
		return nil, errors.New("it is not a ramtrail backup: it names no keys")
	}
	var names []string
	for _, stream := range order() {
		names = append(names, dataFile(stream), configFile(stream))
	}
	for i := range a.Profiles {
		names = append(names, profileFile(i))
	}
	for _, name := range names {
		if err := a.check(name); err != nil {
			return nil, fmt.Errorf("it is damaged: %s: %w", name, err)
		}
	}
	return a, nil
}

func (a *Archive) check(name string) error {
	file, err := a.files.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(io.Discard, file)
	return err
}

func (a *Archive) read(name string) ([]byte, error) {
	if info, err := fs.Stat(a.files, name); err != nil {
		return nil, err
	} else if info.Size() > maxSmallFile {
		return nil, fmt.Errorf("%s is over %d MB", name, maxSmallFile>>20)
	}
	return fs.ReadFile(a.files, name)
}

// MasterKey is the text of the key file that the backup holds, if HasKey.
func (a *Archive) MasterKey() (string, error) {
	text, err := a.read(vault.FileName)
	return string(text), err
}
