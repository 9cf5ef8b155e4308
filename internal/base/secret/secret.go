// Package secret knows the names and the forms of secrets. Package secrecy applies them to resources.
package secret

import (
	"bytes"
	"encoding/base64"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Mask stands where a secret was.
const Mask = "(sensitive)"

var (
	// knownForm has the marks by which services' keys and tokens are recognised.
	knownForm = regexp.MustCompile(strings.Join([]string{
		`PRIVATE KEY`, `"private_key"`, `\bAIza[\w-]{30}`, `\bya29\.`, `\bGOCSPX-`, `\bA[KS]IA[0-9A-Z]{16}`,
		`\bgh[pousr]_\w{20}`, `\bgithub_pat_`, `\bglpat-`, `\bxox[abprs]-`, `\b[sr]k_(live|test)_`, `\bsk-[\w-]{20}`,
		`\bwhsec_`, `\bSG\.[\w-]{16}`, `\bhv[sb]\.[\w-]{20}`, `\bnpm_\w{30}`, `\bshp(at|ss)_\w{20}`, `\.atlasv1\.`,
		`\beyJ[\w-]{8,}\.[\w-]{8,}\.`, `hooks\.slack\.com/`, `/webhooks?/\S+/\S`, `\bBearer [\w.~+/-]*\d`,
	}, "|"))

	// assignment finds settings inside a value, as in JSON, a script or a connection string.
	assignment = regexp.MustCompile(`([\w.-]+)(?:=|"\s*:\s*)["']?([^\s"';&,${[][^\s"';&,}\]]*)`)
	// flagged finds them in a command line or in YAML, where only a space follows the name.
	flagged = regexp.MustCompile(`(?m)(\s--?[\w.-]+|^--?[\w.-]+|^[ -]*[\w.-]+:)[ \t]+["']?([^\s"'${-]\S*)`)
	// spokenPassword is how a person leaves one in a description. A digit tells it from a sentence.
	spokenPassword = regexp.MustCompile(`(?i)\b(password|passwd|api[ _-]?key|token)\s*[:=]\s*[^\s(]*\d`)
	// plainWord matches most strings, which it rules out far quicker than a search does.
	plainWord = regexp.MustCompile(`^(?:[\w.-]{0,7}|(?:https://www\.googleapis\.com|projects)/[\w./-]*)$`)
	// login is user:password@host, with no scheme.
	login = regexp.MustCompile(`^[\w.-]+:[^\s/@][^\s@]*@\S`)
	// digest is an image that is pinned by its hash, which has the form of a login.
	digest = regexp.MustCompile(`@sha256:[0-9a-f]+$`)
	// principal is a member of an IAM policy, which has that form too.
	principal = regexp.MustCompile(
		`^(deleted:)?((user|group|serviceAccount):[\w.+'-]+@[\w-]+(\.[\w-]+)+(\?uid=\d+)?$|` +
			`principal(Set)?://)`)
	form  = regexp.MustCompile(`^\w{3,}=[ -~]+$`)
	token = regexp.MustCompile(`^[A-Za-z0-9+/_=-]{24,}$`)

	header = regexp.MustCompile(`^([\w-]+):\s*(\S.*)$`)
	// placeholder is a part of a header that the load balancer fills in.
	placeholder = regexp.MustCompile(`\{\w+\}`)
)

// Evident reports whether any text, such as a description, holds something in the known form of a secret.
func Evident(text string) bool {
	if plainWord.MatchString(text) {
		return false
	}
	return outsideURLs(text) || Scrub(text) != text
}

func outsideURLs(text string) bool {
	return knownForm.MatchString(text) || spokenPassword.MatchString(Scrub(text))
}

// Hide masks what is Evident: only the secret part of a URL, and otherwise the whole text.
func Hide(text string) string {
	switch {
	case plainWord.MatchString(text):
		return text
	case outsideURLs(text):
		return Mask
	default:
		return Scrub(text)
	}
}

// Likely reports whether a free-form setting, such as an environment variable, looks like a secret by its name or
// by its value. It errs towards yes: a needless mask costs little, and a committed secret a lot.
func Likely(name, setting string) bool {
	if decoded, err := base64.StdEncoding.DecodeString(setting); err == nil && isDocument(decoded) {
		setting = string(decoded)
	}
	if namedLikeOne(name, setting) || Evident(setting) || looksRandom(setting) {
		return true
	}
	if login.MatchString(setting) && !digest.MatchString(setting) && !principal.MatchString(setting) {
		return true
	}
	if slices.ContainsFunc(flagged.FindAllStringSubmatch(setting, -1), func(match []string) bool {
		return Named(match[1], match[2])
	}) {
		return true
	}
	return slices.ContainsFunc(assignment.FindAllStringSubmatch(setting, -1), func(match []string) bool {
		return namedLikeOne(match[1], match[2])
	})
}

// InSetting returns where the secret starts in a free-form setting, which runs to its end.
// In an HTTP header line that is after the header's name, and otherwise it is all of the text.
func InSetting(name, setting string) (start int, found bool) {
	match := header.FindStringSubmatch(setting)
	if match == nil || namedLikeOne(name, setting) || Evident(match[1]) || strings.HasPrefix(match[2], "//") {
		return 0, Likely(name, setting)
	}
	if Likely(match[1], placeholder.ReplaceAllString(match[2], "")) {
		return len(setting) - len(match[2]), true
	}
	return 0, login.MatchString(setting) && Likely(name, setting)
}

// isDocument reports whether bytes are JSON or a form, as an encoded request body is.
func isDocument(content []byte) bool {
	hasItsShape := bytes.HasPrefix(content, []byte("{")) || form.Match(content)
	return hasItsShape && utf8.Valid(content)
}

// looksRandom tells a generated token from a long name by its mix of characters.
func looksRandom(text string) bool {
	separators := strings.Count(text, "-") + strings.Count(text, "_") + strings.Count(text, "/")
	if !token.MatchString(text) || !strings.ContainsFunc(text, unicode.IsDigit) || separators > len(text)/12 {
		return false
	}
	counts := map[rune]float64{}
	for _, r := range text {
		counts[r]++
	}
	var bitsPerCharacter float64
	for _, count := range counts {
		share := count / float64(len(text))
		bitsPerCharacter -= share * math.Log2(share)
	}
	return bitsPerCharacter > 3.2
}
