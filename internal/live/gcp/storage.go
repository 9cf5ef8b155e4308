package gcp

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"

	"driftscan/internal/base/value"
)

// Backend has the settings of a gcs backend. Each one that is set beats the provider's variable.
type Backend struct {
	AccessToken string
	Credentials string // a key, or its path
	Impersonate string // a service account
	Delegates   []string
	Endpoint    string
}

// ForBackend returns a client that signs in as a gcs backend does.
func (c *Client) ForBackend(backend Backend) *Client {
	client := NewClient(c.config)
	client.backend, client.credentials.backend = &backend, &backend
	return client
}

// ListObjects returns the names of a Cloud Storage bucket's objects that start with prefix.
func (c *Client) ListObjects(ctx context.Context, bucket, prefix string) ([]string, error) {
	var names []string
	err := c.Pages(ctx, Call{
		Service: Storage, Path: "b/" + url.PathEscape(bucket) + "/o", Permission: "storage.objects.list",
		Query: url.Values{"prefix": {prefix}, "fields": {"items(name),nextPageToken"}},
	}, func(page value.Value) error {
		for _, item := range page.Get("items").Items() {
			names = append(names, item.Get("name").Text())
		}
		return nil
	})
	return names, err
}

// ReadObject gives an object's content to read. encryptionKey is a customer-supplied key in
// base64, the path of one, or "".
func (c *Client) ReadObject(ctx context.Context, bucket, name, encryptionKey string, read func(io.Reader) error) error {
	call := Call{
		Service: Storage, Path: "b/" + url.PathEscape(bucket) + "/o/" + url.PathEscape(name),
		Query: url.Values{"alt": {"media"}}, Header: http.Header{}, Permission: "storage.objects.get",
	}
	if encryptionKey != "" {
		key, err := base64.StdEncoding.DecodeString(strings.TrimSpace(string(pathOrContents(encryptionKey))))
		if err != nil {
			return errors.New("GOOGLE_ENCRYPTION_KEY is neither a key in base64 nor the path of one")
		}
		sum := sha256.Sum256(key)
		call.Header.Set("X-Goog-Encryption-Algorithm", "AES256")
		call.Header.Set("X-Goog-Encryption-Key", base64.StdEncoding.EncodeToString(key))
		call.Header.Set("X-Goog-Encryption-Key-Sha256", base64.StdEncoding.EncodeToString(sum[:]))
	}
	return c.Download(ctx, call, read)
}
