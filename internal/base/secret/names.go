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

	// secretEnding is how a name ends that leaves no doubt: password_policy and sort_key do not.
	secretEnding = regexp.MustCompile(`(passw(or)?d|passphrase|pwd|(^|[^a-z])(pass|pw)|secret|token|credential|` +
		`authorization|conn(ection)?.?string|secret.(data|string)|` +
		`(api|access|private|secret|signing|license|encryption|master|auth).?key)s?(.(pem|wo|base64))?[^a-z]*$`)

	// harmless values name or switch a secret, and are none.
	harmless = regexp.MustCompile(`^(?i:true|false|yes|no|on|off|none|\d{1,3}|projects/[\w.:-]+/\S+|tagValues/\d+)$`)
)

// Named reports whether a name leaves no doubt that its value is a secret.
func Named(name, setting string) bool {
	return setting != "" && isSecretName(name) && !harmless.MatchString(setting)
}

// secretArgument matches the arguments that providers call sensitive, and whose own names do not say so.
var secretArgument = regexp.MustCompile(
	`(secret|password|ssm_parameter)\w*\.(\w*data|\w*value|plaintext|content)\w*$|` +
		`sensitive\w*\.(value|content\w*)$|(account|client|app|license|shared|service)_key$|_wo$|plaintext\w*$`)

// IsArgument reports whether a provider is likely to call an argument sensitive. Its path may start with its type.
func IsArgument(path string) bool {
	name := path[strings.LastIndex(path, ".")+1:]
	if name == "secret" || name == "key" { // these only name one
		return false
	}
	return isSecretName(name) || secretArgument.MatchString(path)
}

func isSecretName(name string) bool { return secretEnding.MatchString(snakeCase(name)) }

func snakeCase(name string) string {
	return strings.ToLower(camelCaseBoundary.ReplaceAllString(name, "${1}_${2}"))
}

// namedLikeOne reports whether a setting's name says that its value is a secret.
func namedLikeOne(name, setting string) bool {
	if setting == "" || harmless.MatchString(setting) {
		return false
	}
	name = snakeCase(name)
	for _, word := range wordSeparator.Split(name, -1) {
		if secretWord.MatchString(word) && !ordinaryWord.MatchString(word) {
			return true
		}
	}
	return connectionString.MatchString(name)
}
