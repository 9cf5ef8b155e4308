package redact

import (
	"errors"
	"testing"
)

func TestAddress(t *testing.T) {
	for address, want := range map[string]string{
		"HTTP://me:hush@host/s?token=hush":    "HTTP://host/s",
		"pg://me:hu/sh@host:5432/db":          "pg://host:5432/db",
		"pg://me:12/hush@host/db":             "pg://host/db",
		"pg://me:hu@s#h?@host/db":             "pg://host/db",
		"pg://me:hush":                        "pg://...",
		"https://hush@host/s#hush":            "https://host/s",
		"https://host:8443/s?user=a@b&k=hush": "https://...",
		"https://host/s?sig=a@hush":           "https://host/s",
		"tfstate+s3://id:hu/sh@bucket/k":      "tfstate+s3://bucket/k",
		"tfstate://https://me:hush@host":      "tfstate://https://host",
		"azblob://states/k?sv=1&sig=hush":     "azblob://states/k",
		"gs://bucket/ada@example.com/s":       "gs://bucket/ada@example.com/s",
		"states/a?.tfstate":                   "states/a?.tfstate",
	} {
		got := Address(address)
		if got != want {
			t.Errorf("%s is shown as %s, want %s", address, got, want)
		}
	}
}

func TestError(t *testing.T) {
	cause := errors.New(`Get "https://me:hush@host/token?sig=hush": refused by http://host/?k=hush. Try again`)
	err := Error(cause)
	if err.Error() != `Get "https://host/token": refused by http://host/. Try again` || !errors.Is(err, cause) {
		t.Errorf("got %v", err)
	}
}
