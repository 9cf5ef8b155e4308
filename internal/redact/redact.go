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
)

// Address returns an address of any scheme without its user, password, query and fragment.
// It does not parse the address, because a password that was not escaped makes it invalid.
// Text without a scheme is returned as it is.
func Address(address string) string {
	prefix := scheme.FindString(address)
	if prefix == "" {
		return address
	}
	rest := address[len(prefix):]
	if scheme.MatchString(rest) { // tfstate://https://...
		return prefix + Address(rest)
	}
	if HasUser(address) {
		at := strings.LastIndexByte(rest, '@')
		if query := strings.IndexByte(rest, '?'); query >= 0 && query < at && strings.Contains(rest[query:at], "=") {
			return prefix + "..." // what follows the @ is either the host or the end of a query's value
		}
		rest = rest[at+1:]
	}
	if end := strings.IndexAny(rest, "?#;"); end >= 0 {
		rest = rest[:end]
	}
	if host, _, _ := strings.Cut(rest, "/"); strings.Contains(host, ":") && !plainHost.MatchString(host) {
		return prefix + "..." // a password whose host was left out
	}
	return prefix + rest
}

// HasUser reports whether an address may have a user or a password before its host.
// An @ further on is taken for the end of a password if the first part has a colon.
func HasUser(address string) bool {
	_, rest, _ := strings.Cut(address, "://")
	first := rest
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		first = rest[:end]
	}
	return strings.Contains(rest, "@") && (strings.Contains(first, ":") || !plainHost.MatchString(first))
}

// Error returns err with Address applied to each address in its text. It is for the errors of libraries.
func Error(err error) error {
	if err == nil {
		return nil
	}
	return redacted{err}
}

type redacted struct{ cause error }

func (r redacted) Error() string { return addressInText.ReplaceAllStringFunc(r.cause.Error(), Address) }
func (r redacted) Unwrap() error { return r.cause }
