package normalize

import (
	"fmt"
	"net/netip"
	"strconv"
	"time"

	"driftscan/internal/base/value"
)

// Doing is what Google does to a value by itself.
type Doing string

// The doings, as a note words them.
const (
	Moves    Doing = "moved"
	FillsIn  Doing = "filled in"
	Respells Doing = "respelled"
)

// NoteOn returns what is worth knowing of a difference that the rule hides, or "".
func (r *Rule) NoteOn(d Difference) string {
	name := d.Path
	if d.Key != "" && !d.Field.IsBlock() {
		name += "[" + strconv.Quote(d.Key) + "]"
	}
	switch {
	case r.Note != nil:
		return r.Note(d)
	case r.Google == "":
		return ""
	case d.Got.IsEmpty():
		return "Google dropped " + name
	default:
		return fmt.Sprintf("Google %s %s: it is now %s", r.Google, name, d.Got)
	}
}

// FilledInRule is the rule for attributes that Google gives a value, which is in JSON, if they have none.
func FilledInRule(filledIn string, paths ...string) Rule {
	return Rule{
		Name:     "filled-in",
		Why:      "Google fills in `" + filledIn + "` where there is no value.",
		Paths:    paths,
		Hides:    func(d Difference) bool { return Added(d) && d.Got.String() == filledIn },
		Google:   FillsIn,
		Examples: []Example{{State: `null`, Hidden: filledIn, Drift: `7`}},
	}
}

// TimeRule is the rule for attributes that hold a point in time.
func TimeRule(paths ...string) Rule {
	return Rule{
		Name:  "time-spelling",
		Why:   "The API rewrites a time in UTC, with digits of its own.",
		Paths: paths,
		Hides: EachString(func(a, b string) bool {
			first, firstErr := time.Parse(time.RFC3339, a)
			second, secondErr := time.Parse(time.RFC3339, b)
			return firstErr == nil && secondErr == nil && first.Equal(second)
		}),
		Google: Respells,
		Examples: []Example{{
			State:  `"2030-01-01T01:00:00+01:00"`,
			Hidden: `"2030-01-01T00:00:00.000Z"`,
			Drift:  `"2030-01-01T01:00:00Z"`,
		}},
	}
}

// RangeRule is the rule for attributes that hold an IP address or range.
func RangeRule(paths ...string) Rule {
	return Rule{
		Name:   "range-spelling",
		Why:    "Two spellings of one IP address or range are the same.",
		Paths:  paths,
		Hides:  EachString(sameRange),
		Google: Respells,
		Examples: []Example{
			{State: `"2001:DB8:0:0::/64"`, Hidden: `"2001:db8::/64"`, Drift: `"2001:db8::/48"`},
		},
	}
}

// RangesRule is RangeRule for lists and sets.
func RangesRule(paths ...string) Rule {
	rule := RangeRule(paths...)
	rule.Examples = []Example{
		{State: `["2001:DB8:0:0::/64"]`, Hidden: `["2001:db8::/64"]`, Drift: `["2001:db8::/48"]`},
		{State: `["10.0.0.0"]`, Hidden: `["10.0.0.0/32"]`, Drift: `["10.0.0.0/8"]`},
	}
	return rule
}

// RangeKey gives an IPv6 range the spelling that Google returns.
func RangeKey(text string) string {
	prefix, err := netip.ParsePrefix(text)
	if err != nil {
		return text
	}
	return prefix.String()
}

func sameRange(a, b string) bool {
	first := parseRange(a)
	return first.IsValid() && first == parseRange(b)
}

// parseRange takes an address for the range that has only it.
func parseRange(text string) netip.Prefix {
	address, err := netip.ParseAddr(text)
	if err == nil {
		return netip.PrefixFrom(address, address.BitLen())
	}
	prefix, _ := netip.ParsePrefix(text) // one that fails is not valid
	return prefix.Masked()
}

// EmptyOr hides a difference between no value and a number.
func EmptyOr(number float64) func(Difference) bool {
	return func(d Difference) bool {
		return d.Either(func(a, b value.Value) bool { return a.IsEmpty() && b.Float() == number })
	}
}
