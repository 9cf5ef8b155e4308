package normalize

import (
	"strconv"
	"strings"
	"time"

	"driftscan/internal/base/value"
)

// Always hides any difference.
func Always(Difference) bool { return true }

// Added reports whether only the live side has a value.
func Added(d Difference) bool { return d.Want.IsEmpty() }

// Synonyms hides a difference between two spellings of one setting.
func Synonyms(one, other string) func(Difference) bool {
	return func(d Difference) bool {
		return d.Either(func(a, b value.Value) bool { return a.Text() == one && b.Text() == other })
	}
}

// SameButForCase compares a string, or those of a list, without case.
var SameButForCase = EachString(strings.EqualFold)

// SameDuration takes "60s" for "60.000s" and "1m", and "1d" for "86400s".
var SameDuration = EachString(func(a, b string) bool {
	first, firstErr := parseDuration(a)
	second, secondErr := parseDuration(b)
	return firstErr == nil && secondErr == nil && first == second
})

func parseDuration(text string) (time.Duration, error) {
	if days, ok := strings.CutSuffix(text, "d"); ok {
		hours, err := time.ParseDuration(days + "h")
		return 24 * hours, err
	}
	return time.ParseDuration(text)
}

// UnspecifiedOrEmpty takes an enum's *_UNSPECIFIED for no value.
func UnspecifiedOrEmpty(d Difference) bool {
	return d.Either(func(a, b value.Value) bool { return a.IsEmpty() && strings.HasSuffix(b.Text(), "UNSPECIFIED") })
}

// Moved returns the two sides of a computed attribute, if both have a value and it is not the same.
func Moved(p Pair) (from, to string, moved bool) {
	from, to = p.Want.Text(), p.Got.Text()
	return from, to, from != "" && to != "" && from != to
}

// DisabledIsAbsent takes a top-level block whose flag "enabled" is off for no block.
func DisabledIsAbsent(d Difference) bool {
	block, _, _ := strings.Cut(d.Path, ".")
	return d.Resource.At(block).Either(func(a, b value.Value) bool {
		return len(a.Items()) == 0 && !b.At("enabled").True()
	})
}

// CaseRule is the rule for attributes whose letters may be in either case.
func CaseRule(paths ...string) Rule {
	return Rule{
		Name:     "letter-case",
		Why:      "The API takes it in either case, and returns it in one.",
		Paths:    paths,
		Hides:    SameButForCase,
		Examples: []Example{{State: `"ab"`, Hidden: `"AB"`, Drift: `"AC"`}},
	}
}

// DurationRule is the rule for attributes that hold a duration.
func DurationRule(paths ...string) Rule {
	return Rule{
		Name:     "duration-spelling",
		Why:      "The API rewrites a duration in seconds, with no needless digits.",
		Paths:    paths,
		Hides:    SameDuration,
		Google:   Respells,
		Examples: []Example{{State: `"60.0s"`, Hidden: `"60s"`, Drift: `"61s"`}},
	}
}

// DefaultRule is the rule for an attribute that the API gives a value when the code leaves it out.
func DefaultRule(path, filledIn string) Rule {
	return Rule{
		Name:     "default-is-empty",
		Why:      "The API's default is the same as no value.",
		Paths:    []string{path},
		Hides:    Synonyms("", filledIn),
		Examples: []Example{{State: `""`, Hidden: strconv.Quote(filledIn), Drift: `"other"`}},
	}
}
