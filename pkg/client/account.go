package client

import (
	"bytes"
	"context"
	"io"
	"mime/multipart"
	"net/http"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// Computers lists the account's computers.
func (c *Client) Computers(ctx context.Context) (api.ComputerList, error) {
	return call[api.ComputerList](ctx, c, get(nil, "computers"))
}

// Status says what a computer can do now, and whether there is a Brain. The id may be empty.
func (c *Client) Status(ctx context.Context, computerID string) (api.ComputerStatus, error) {
	return call[api.ComputerStatus](ctx, c, get(values("computer_id", computerID), "status"))
}

// Credits returns the account's balance and its latest entries.
func (c *Client) Credits(ctx context.Context) (api.Credits, error) {
	return call[api.Credits](ctx, c, get(nil, "credits"))
}

// PutCredential stores a login under a name, in place of any that had it.
func (c *Client) PutCredential(ctx context.Context, name string, r api.CredentialRequest) (api.CredentialAnswer, error) {
	return call[api.CredentialAnswer](ctx, c, request{method: http.MethodPut, path: []string{"credentials", name}, body: r, repeatable: true})
}

// WebhookSecret returns the secret that the account's notices are signed with.
func (c *Client) WebhookSecret(ctx context.Context) (api.WebhookSecret, error) {
	return call[api.WebhookSecret](ctx, c, get(nil, "webhook-secret"))
}

// RotateWebhookSecret replaces that secret, and returns the new one.
func (c *Client) RotateWebhookSecret(ctx context.Context) (api.WebhookSecret, error) {
	return call[api.WebhookSecret](ctx, c, post(struct{}{}, "webhook-secret"))
}

// Upload stores a file that a run or a session may attach.
func (c *Client) Upload(ctx context.Context, name string, content io.Reader) (answer api.FileAnswer, err error) {
	// The form's frame is made ahead, so that the content streams through it.
	var frame bytes.Buffer
	form := multipart.NewWriter(&frame)
	if _, err := form.CreateFormFile("file", name); err != nil {
		return answer, err
	}
	opening := frame.Len()
	if err := form.Close(); err != nil {
		return answer, err
	}
	body := io.MultiReader(bytes.NewReader(frame.Next(opening)), content, &frame)
	err = c.exchange(ctx, post(nil, "files"), form.FormDataContentType(), body, &answer)
	return answer, err
}

// Browser does one action of the browser API. With a [*fault.Error] the answer
// still has its recovery fields. Check ActionOK as well as the error.
func (c *Client) Browser(ctx context.Context, action browser.Action) (browser.Answer, error) {
	return call[browser.Answer](ctx, c, post(action, "browser").repeatableIf(action.RequestID != ""))
}
