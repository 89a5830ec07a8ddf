package console

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"github.com/ramtrail/ramtrail/internal/domain/account"
)

// A form comes twice in two ways. A double click or a reload sends the same copy
// of it again: that gets the first one's answer, and what it made has an id that
// follows from the copy, which holds on any gateway. After Back the page is a new
// copy with the old words in it: a cookie remembers those, and the person is asked.
const (
	sentLife     = 10 * time.Minute
	keptSessions = 1024
	sentCookie   = "ramtrail_sent"
	// keptInCookie forms are remembered, each by two digests of markSize letters.
	keptInCookie, markSize = 12, 12
)

// sentForms has the forms that are being handled, and each session's last that worked.
type sentForms struct {
	handling singleflight.Group
	last     *lru.Cache[string, *reply]
}

func newSentForms() *sentForms {
	last, _ := lru.New[string, *reply](keptSessions) // only a size below 1 fails
	return &sentForms{last: last}
}

// reply is the answer to a form, kept so that it can be given twice.
type reply struct {
	form   string
	at     time.Time
	status int
	header http.Header
	bytes.Buffer
}

func (r *reply) Header() http.Header    { return r.header }
func (r *reply) WriteHeader(status int) { r.status = status }

func (v *visit) sendOnce() error {
	content, err := v.contentDigest()
	if err != nil {
		return err
	}
	v.who.Once = account.Digest(content + cmp.Or(v.text(formField), rand.Text()) + strings.Join(v.r.PostForm[answerField], " "))
	kept, err, _ := v.sent.handling.Do(v.who.Once, func() (any, error) {
		if last, ok := v.sent.last.Get(v.who.Session); ok && last.form == v.who.Once && time.Since(last.at) < sentLife {
			return last, nil
		}
		v.sent.last.Remove(v.who.Session)
		answer := &reply{form: v.who.Once, at: time.Now(), status: http.StatusOK, header: v.w.Header().Clone()}
		// A second click breaks the first one's connection.
		detached := *v
		detached.w, detached.ctx = answer, context.WithoutCancel(v.ctx)
		if do := v.route.handle; v.route.creates {
			detached.route.handle = func(v *visit) error { return v.handleUnlessJustSent(content, do) }
		}
		err := detached.attempt()
		if err == nil && answer.status < http.StatusBadRequest {
			v.sent.last.Add(v.who.Session, answer)
		}
		return answer, err
	})
	if answer, ok := kept.(*reply); ok && err == nil {
		maps.Copy(v.w.Header(), answer.header.Clone())
		v.w.WriteHeader(answer.status)
		_, _ = v.w.Write(answer.Bytes()) // it fails only when the visitor has left
	}
	return err
}

// contentDigest stands for what this person's form says, whichever copy of it this is.
func (v *visit) contentDigest() (string, error) {
	fields := maps.Clone(v.r.PostForm)
	for _, name := range []string{formField, pageField, answerField} {
		fields.Del(name)
	}
	if v.r.MultipartForm != nil {
		for field := range v.r.MultipartForm.File {
			name, data, err := v.file(field)
			if err != nil {
				return "", err
			}
			fields.Set(field, name+account.Digest(string(data)))
		}
	}
	return account.Digest(v.cookie(sessionCookie) + v.r.URL.RequestURI() + "\n" + fields.Encode()), nil
}

// handleUnlessJustSent asks before it makes a second of what the person has just made from another copy of the form.
func (v *visit) handleUnlessJustSent(content string, do handler) error {
	const again = "again"
	recent, mark := strings.Fields(strings.ReplaceAll(v.cookie(sentCookie), "-", " ")), content[:markSize]+v.who.Once[:markSize]
	repeats := slices.ContainsFunc(recent, func(m string) bool { return strings.HasPrefix(m, content[:markSize]) })
	if repeats && !slices.Contains(recent, mark) && !v.answered(again) {
		return ask("You sent this very form a moment ago, and it worked. Sending it again makes a second one.", choice{again, "Yes, do it again"})
	}
	// A handler writes its answer, so the cookie is set first and taken back.
	v.setCookie(sentCookie, strings.Join(append(recent[max(0, len(recent)-keptInCookie+1):], mark), "-"), sentLife)
	err := do(v)
	if err != nil {
		v.w.Header().Del("Set-Cookie")
	}
	return err
}

// once is an idempotency key that is the same for every sending of this copy of the form.
func (v *visit) once() string { return cmp.Or(v.text("idempotency_key"), "console-"+v.who.Once[:32]) }
