package secret

import (
	"regexp"
	"strings"
)

var (
	signature = regexp.MustCompile(`(?i)([?&;](?:[\w-]*(?:signature|token|credential|secret|password|passwd|pwd)|` +
		`sig|key|pass|auth|code|api[_-]?key|googleaccessid)=)[^&\s"']+`)
	// userInfo runs to the last @, since people leave slashes, # and @ in passwords unescaped.
	userInfo = regexp.MustCompile(`([A-Za-z][\w+.-]*)://([^/:@\s"']*)(:[^\s"']*|@[^/\s"']*)?@`)
	// portAndPath is what follows a host, when the @ is only in the path or the query.
	portAndPath = regexp.MustCompile(`^:\d{1,5}[/?#]`)
)

// Scrub masks the signatures and passwords in any URL in text.
func Scrub(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	return signature.ReplaceAllString(userInfo.ReplaceAllStringFunc(text, maskUserInfo), "${1}"+Mask)
}

func maskUserInfo(start string) string {
	match := userInfo.FindStringSubmatch(start)
	scheme, user, password := match[1], match[2], match[3]
	isWeb := strings.HasSuffix(scheme, "http") || strings.HasSuffix(scheme, "https")
	mayBeToken := isWeb && user != "git" // only on the web does one stand in the user's place
	switch {
	case isWeb && portAndPath.MatchString(password), strings.HasPrefix(user, "["):
		// Another URL may follow in the query.
		return scheme + "://" + user + Scrub(password+"@")
	case strings.HasPrefix(password, ":"):
		return scheme + "://" + user + ":" + Mask + "@"
	case password == "" && !mayBeToken:
		return start
	default:
		return scheme + "://" + Mask + "@"
	}
}
