package secret

import (
	"regexp"
	"strings"
)

var (
	camelCaseBoundary = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	wordSeparator     = regexp.MustCompile(`[^a-z]+`)

	// secretWord matches one word of a name. Words run together too, as in STRIPEKEY.
	secretWord = regexp.MustCompile(strings.Join([]string{
		`^(pw|pin|pat|sig|sk|otp|totp|mfa|cookie|private|webhook|bearer|authorization|license|licence)$`,
		`(pass|pwd|psw|pswd|pword|keys?|auth|dsn|salt|pepper|jwt|hmac|creds?|signature)$`,
		`passw|passphrase|passcode|secret|token|credential|apikey|accesskey|privatekey`,
	}, "|"))
	// ordinaryWord has the words that only happen to end like a secret's name.
	ordinaryWord = regexp.MustCompile(`^((mon|don|tur|hoc|joc|whis|hot)keys?|(by|com|sur)pass|sacred|tokeniz\w+)$`)
	// connectionString is two words that mean a secret only together.
	connectionString = regexp.MustCompile(`conn(ection)?[_.-]?str(ing)?`)

	// harmless values name or switch a secret, and are none.
	harmless = regexp.MustCompile(`^(?i:true|false|yes|no|on|off|none|\d{1,3}|projects/[\w.:-]+/\S+)$`)
)

// namedLikeOne reports whether a setting's name says that its value is a secret.
func namedLikeOne(name, setting string) bool {
	if setting == "" || harmless.MatchString(setting) {
		return false
	}
	name = strings.ToLower(camelCaseBoundary.ReplaceAllString(name, "${1}_${2}"))
	for _, word := range wordSeparator.Split(name, -1) {
		if secretWord.MatchString(word) && !ordinaryWord.MatchString(word) {
			return true
		}
	}
	return connectionString.MatchString(name)
}
