package console

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/base64"
	"net/url"
	"slices"

	"github.com/ramtrail/ramtrail/pkg/fault"
)

const (
	// sealedField carries a form's fields, which may hold a password, across the page of a question.
	sealedField = "_sealed"
	answerField = "_answer"
	// backToForm is the answer that every question has.
	backToForm = "back"
)

// question is what a handler returns when the person must choose before it goes on.
// The form then comes again, and answered says what they chose. A file does not come again.
type question struct {
	Text    string
	Choices []choice
}

type choice struct{ Value, Words string }

func (q *question) Error() string { return q.Text }

func ask(text string, choices ...choice) error { return &question{text, choices} }

// answered reports whether the person has made this choice, at this question or an earlier one of the same form.
func (v *visit) answered(value string) bool { return slices.Contains(v.r.PostForm[answerField], value) }

// answer is the person's last choice. It is empty until they have been asked.
func (v *visit) answer() string {
	if answers := v.r.PostForm[answerField]; len(answers) > 0 {
		return answers[len(answers)-1]
	}
	return ""
}

func (v *visit) showQuestion(q *question) error {
	return v.show("ask", struct {
		*question
		Action, Sealed string
		CanGoBack      bool
	}{q, v.r.URL.RequestURI(), base64.RawURLEncoding.EncodeToString(v.seal().Seal(nil, nil, []byte(v.r.PostForm.Encode()), nil)), v.route.again != nil}) //nolint:gosec // This AEAD makes its own random nonce.
}

// reopenQuestion puts back the form that a question was asked about, with the answer.
func (v *visit) reopenQuestion() error {
	if !v.r.PostForm.Has(sealedField) {
		return nil
	}
	sealed, _ := base64.RawURLEncoding.DecodeString(v.text(sealedField)) // what cannot be read does not open
	plain, err := v.seal().Open(nil, nil, sealed, nil)
	if err != nil {
		return fault.New(fault.Conflict, "this question was asked under another sign-in, so nothing was changed")
	}
	fields, _ := url.ParseQuery(string(plain)) // it was encoded here
	fields.Add(answerField, v.text(answerField))
	if v.r.PostForm, v.r.Form = fields, fields; v.answer() == backToForm && v.route.again != nil {
		v.refill, v.route.handle, v.route.creates = true, v.route.again, false
	}
	return nil
}

// seal has a key that only the session's cookie gives, so any gateway can open what another has sealed.
func (v *visit) seal() cipher.AEAD {
	key := sha256.Sum256([]byte("question " + v.cookie(sessionCookie)))
	block, _ := aes.NewCipher(key[:])              // the size is right
	aead, _ := cipher.NewGCMWithRandomNonce(block) // it is AES
	return aead
}
