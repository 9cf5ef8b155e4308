// Package secret knows which values must not be shown or committed.
package secret

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Mask stands where a secret was.
const Mask = "(sensitive)"

var (
	urlSignature = regexp.MustCompile(`(?i)([?&](?:[\w-]*(?:signature|token|credential|secret|password)|sig|key|api[_-]?key|googleaccessid)=)[^&\s"']+`)
	urlPassword  = regexp.MustCompile(`(://[^/:@\s]*:|://)[^/\s]+@`)
	placeholder  = regexp.MustCompile(`\{\w+\}`) // that the load balancer fills in
	header       = regexp.MustCompile(`^([\w-]+):\s*(\S.*)$`)
)

// Scrub masks the signatures and passwords in any URL in text.
func Scrub(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	return urlPassword.ReplaceAllString(urlSignature.ReplaceAllString(text, "${1}"+Mask), "${1}"+Mask+"@")
}

// SplitHeader returns the name and value of an HTTP header line whose value looks like a secret.
func SplitHeader(line string) (name, setting string, ok bool) {
	match := header.FindStringSubmatch(line)
	if match == nil || !Likely(match[1], placeholder.ReplaceAllString(match[2], "")) {
		return "", "", false
	}
	return match[1], match[2], true
}

var (
	wordBoundary = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	secretName   = regexp.MustCompile(`(^|[_.-])(pass|pwd|pw|key|keys|auth|authorization|dsn|salt|pin|cookie|private|webhook|pat|jwt|bearer)($|[_.-])|` +
		`pass$|passw|passphrase|accountkey|secret|token|credential|apikey|accesskey|privatekey|connection_?string`)
	secretValue = regexp.MustCompile(`PRIVATE KEY|"private_key"|\bAIza[\w-]{30}|\bya29\.|\bA[KS]IA[0-9A-Z]{16}|\bgh[pousr]_\w{20}|\bgithub_pat_|\bglpat-|` +
		`\bxox[abprs]-|\b[sr]k_(live|test)_|\bsk-[\w-]{20}|\bwhsec_|\bSG\.[\w-]{16}|\beyJ[\w-]{8,}\.[\w-]{8,}\.|hooks\.slack\.com/|/webhooks?/\S+/\S|\bGOCSPX-|\bBearer \S`)
	// assignment finds settings inside a value, as in JSON, a script or a connection string.
	assignment = regexp.MustCompile(`([\w.-]+)(?:=|"\s*:\s*)["']?([^\s"';&,${[][^\s"';&,}\]]*)`)
	// These name or switch a secret, and are none.
	harmless = regexp.MustCompile(`^(?i:true|false|yes|no|on|off|none|\d{1,3}|projects/[\w.:-]+/\S+)$`)
	// Most strings are one of these, which are far quicker to rule out than to search.
	plainWord = regexp.MustCompile(`^(?:[\w.-]{0,7}|(?:https://www\.googleapis\.com|projects)/[\w./-]*)$`)
	login     = regexp.MustCompile(`^[\w.-]+:[^\s/@]+@\S`) // user:password@host, with no scheme
	token     = regexp.MustCompile(`^[A-Za-z0-9+/_=-]{24,}$`)
)

// Likely reports whether a setting looks like a secret, by its name or by its value. It errs
// towards yes: a needless variable costs little, and a committed secret a lot.
func Likely(name, setting string) bool {
	return namedLikeOne(name, setting) || Evident(setting) || looksRandom(setting) || login.MatchString(setting) ||
		slices.ContainsFunc(assignment.FindAllStringSubmatch(setting, -1), func(match []string) bool { return namedLikeOne(match[1], match[2]) })
}

func namedLikeOne(name, setting string) bool {
	return setting != "" && secretName.MatchString(strings.ToLower(wordBoundary.ReplaceAllString(name, "${1}_${2}"))) && !harmless.MatchString(setting)
}

// Evident reports whether text holds something in the known form of a secret.
func Evident(text string) bool {
	return !plainWord.MatchString(text) && (secretValue.MatchString(text) || Scrub(text) != text)
}

// looksRandom tells a generated token from a long name by its mix of characters.
func looksRandom(text string) bool {
	if !token.MatchString(text) || !strings.ContainsFunc(text, unicode.IsDigit) ||
		strings.Count(text, "-")+strings.Count(text, "_")+strings.Count(text, "/") > len(text)/12 {
		return false
	}
	counts := map[rune]float64{}
	for _, r := range text {
		counts[r]++
	}
	var bits float64
	for _, count := range counts {
		share := count / float64(len(text))
		bits -= share * math.Log2(share)
	}
	return bits > 3.2
}
