package normalize

import (
	"strings"
	"time"

	"driftscan/internal/value"
)

// Always hides any difference.
func Always(Difference) bool { return true }

// Added reports whether only the live side has a value.
func Added(d Difference) bool { return d.State.IsEmpty() }

// Synonyms hides a difference between two spellings of one setting.
func Synonyms(one, other string) func(Difference) bool {
	return func(d Difference) bool {
		return d.Either(func(a, b value.Value) bool { return a.Text() == one && b.Text() == other })
	}
}

// SameButForCase compares a string, or those of a list, without case.
var SameButForCase = EachString(strings.EqualFold)

// SameDuration takes "60s" for "60.000s" and "1m".
var SameDuration = EachString(func(a, b string) bool {
	first, firstErr := time.ParseDuration(a)
	second, secondErr := time.ParseDuration(b)
	return firstErr == nil && secondErr == nil && first == second
})

// UnspecifiedOrEmpty takes an enum's *_UNSPECIFIED for no value.
func UnspecifiedOrEmpty(d Difference) bool {
	return d.Either(func(a, b value.Value) bool { return a.IsEmpty() && strings.HasSuffix(b.Text(), "UNSPECIFIED") })
}

// Moved returns the two sides of a computed attribute, if both have a value and it is not the same.
func Moved(p Pair) (from, to string, moved bool) {
	from, to = p.State.Text(), p.Live.Text()
	return from, to, from != "" && to != "" && from != to
}
