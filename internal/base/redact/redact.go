// Package redact takes passwords, tokens and signatures out of addresses before they are shown.
package redact

import (
	"regexp"
	"strings"
)

var (
	scheme        = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*://`)
	plainHost     = regexp.MustCompile(`^([A-Za-z0-9._-]+|\[[0-9A-Fa-f:.]+\])(:[0-9]+)?$`)
	addressInText = regexp.MustCompile(`[A-Za-z][A-Za-z0-9+.-]*://[^\s"]*[^\s".,:;)]`)
	queryInText   = regexp.MustCompile(`\?[^\s"]*=[^\s"]*`)
)

// Address returns an address of any scheme without its user, password, query and fragment.
// It does not parse the address, because a password that was not escaped makes it invalid.
// Text without a scheme is returned as it is.
func Address(address string) string {
	prefix, rest, found := strings.Cut(address, "://")
	if !found {
		return address
	}
	prefix += "://"
	if scheme.MatchString(rest) { // tfstate://https://...
		return prefix + Address(rest)
	}
	if HasUser(address) {
		at := strings.LastIndexByte(rest, '@')
		query := strings.IndexByte(rest, '?')
		if query >= 0 && query < at && strings.Contains(rest[query:at], "=") {
			return prefix + "..." // what follows the @ is either the host or the end of a query's value
		}
		rest = rest[at+1:]
	}
	rest = before(rest, "?#;")
	host := before(rest, "/")
	if strings.Contains(host, ":") && !plainHost.MatchString(host) {
		return prefix + "..." // a password whose host was left out
	}
	return prefix + rest
}

// HasUser reports whether an address may have a user or a password before its host.
// An @ further on is taken for the end of a password if the first part has a colon.
func HasUser(address string) bool {
	_, rest, _ := strings.Cut(address, "://")
	first := before(rest, "/?#")
	mayBeUser := strings.Contains(first, ":") || !plainHost.MatchString(first)
	return mayBeUser && strings.Contains(rest, "@")
}

// before returns text up to the first of any of the characters.
func before(text, characters string) string {
	end := strings.IndexAny(text, characters)
	if end < 0 {
		return text
	}
	return text[:end]
}

// Error returns err with Address applied to each address in its text. It is for the errors of libraries.
func Error(err error) error {
	if err == nil {
		return nil
	}
	return redacted{err}
}

type redacted struct{ cause error }

func (r redacted) Error() string {
	text := addressInText.ReplaceAllStringFunc(r.cause.Error(), Address)
	return queryInText.ReplaceAllString(text, "") // of an address that has no scheme
}

func (r redacted) Unwrap() error { return r.cause }
