// Package ignore decides which resources and attributes a team has chosen not to hear about.
package ignore

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"driftscan/internal/base/value"
)

// Rule is a line of .driftignore, or an entry of the settings file.
type Rule struct {
	// Pattern is a glob over TYPE.ID, ADDRESS, or either with .FIELD after it.
	// An address may have STACK: in front. With a leading "!", it takes back what earlier rules matched.
	Pattern string
	// Labels must all be on the resource. Their values are globs.
	Labels map[string]string
	Reason string
	// Expires is the last day on which the rule holds.
	Expires time.Time
	// Origin is its file and line.
	Origin string
}

// LastDay returns "" for a rule that never expires.
func (r Rule) LastDay() string {
	if r.Expires.IsZero() {
		return ""
	}
	return r.Expires.Format(time.DateOnly)
}

// String returns the rule's place, reason and last day.
func (r Rule) String() string {
	switch {
	case r.Reason == "":
		return r.Origin
	case r.Expires.IsZero():
		return r.Origin + " (" + r.Reason + ")"
	default:
		return r.Origin + " (" + r.Reason + "; until " + r.LastDay() + ")"
	}
}

// Subject is a resource that rules may match.
type Subject struct {
	// ID is as the report gives it. Address is "" for a resource that no state has.
	Type, ID, Address string
	// Stack is the name of the stack that has it, if that is known.
	Stack  string
	Labels value.Value
}

type compiled struct {
	Rule
	order   int
	negated bool
	// prefix is the plain text before the glob's first wildcard. If isLiteral, there is none.
	prefix    string
	isLiteral bool
	// namesField is set for "*.labels", which must not hide a resource or a module that is called labels.
	namesField bool
	matched    atomic.Bool
	// byLabels is set on a stand-in for all the rules that have one pattern, and labels besides.
	byLabels *labelTree
}

// Rules are applied in order, and the last that matches wins. The zero value ignores nothing.
type Rules struct {
	rules []*compiled
	// literal has the rules without a wildcard, which take far less memory here than in the tree.
	literal map[string][]*compiled
	globs   globTree
	// labelled has the rules with labels, by their pattern. Only their stand-ins are in literal and globs.
	labelled map[string]*labelTree
	negates  bool
	expired  []string
}

var fieldOfAnyResource = regexp.MustCompile(`^\*\.\w+(\.?\*)?$`)

// Add appends a rule, unless it had expired by today.
func (r *Rules) Add(rule Rule, today time.Time) {
	lastDay := rule.LastDay()
	if !rule.Expires.IsZero() && today.Format(time.DateOnly) > lastDay {
		warning := fmt.Sprintf("%s: the ignore rule expired on %s, and no longer applies", rule.Origin, lastDay)
		r.expired = append(r.expired, warning)
		return
	}
	pattern, negated := strings.CutPrefix(rule.Pattern, "!")
	c := compile(pattern)
	c.Rule, c.order, c.negated = rule, len(r.rules), negated
	r.rules = append(r.rules, c)
	r.negates = r.negates || negated
	if len(rule.Labels) > 0 {
		r.labelledWith(pattern).add(c)
	} else {
		r.index(pattern, c)
	}
}

func compile(pattern string) *compiled {
	c := &compiled{namesField: fieldOfAnyResource.MatchString(pattern)}
	c.prefix, c.isLiteral = literalPrefix(parseGlob(pattern))
	return c
}

// labelledWith returns the rules that have a pattern and labels, and gives them a stand-in the first time.
func (r *Rules) labelledWith(pattern string) *labelTree {
	if r.labelled == nil {
		r.labelled = map[string]*labelTree{}
	}
	if r.labelled[pattern] == nil {
		standIn := compile(pattern)
		standIn.byLabels = new(labelTree)
		r.labelled[pattern] = standIn.byLabels
		r.index(pattern, standIn)
	}
	return r.labelled[pattern]
}

// index puts a rule where matching finds it.
func (r *Rules) index(pattern string, c *compiled) {
	if !c.isLiteral {
		end := r.globs.placeFor(parseGlob(pattern))
		end.rules = append(end.rules, c)
		return
	}
	if r.literal == nil {
		r.literal = map[string][]*compiled{}
	}
	r.literal[c.prefix] = append(r.literal[c.prefix], c)
}

// All yields the rules that hold, in order.
func (r *Rules) All() iter.Seq[Rule] {
	return func(yield func(Rule) bool) {
		for _, c := range r.rules {
			if !yield(c.Rule) {
				return
			}
		}
	}
}

// Negates reports whether any rule takes back what another matched.
func (r *Rules) Negates() bool { return r.negates }

// UsesLabels reports whether any rule needs a resource's labels.
func (r *Rules) UsesLabels() bool { return len(r.labelled) > 0 }

// Match returns the place and reason of the rule that ignores a resource (path is nil) or one of its attributes.
// It returns "" if none does.
func (r *Rules) Match(subject Subject, path value.Path) string {
	if len(r.rules) == 0 {
		return ""
	}
	fields := fieldSpellings(path)
	byID := append(r.matching(subject.Type), r.matching(subject.Type+"."+subject.ID, fields...)...)

	var byAddress []*compiled
	addresses, modules := addressSpellings(subject.Address)
	if subject.Stack != "" {
		addresses, modules = inStack(subject.Stack, addresses), inStack(subject.Stack, append(modules, subject.Type))
		modules = append(modules, subject.Stack)
	}
	for _, address := range addresses {
		byAddress = append(byAddress, r.matching(address, fields...)...)
	}
	for _, module := range modules {
		byAddress = append(byAddress, r.matching(module)...)
	}
	byAddress = slices.DeleteFunc(byAddress, func(rule *compiled) bool { return rule.namesField })

	var last *compiled
	for _, rule := range withLabels(append(byID, byAddress...), subject.Labels) {
		rule.matched.Store(true)
		if last == nil || rule.order > last.order {
			last = rule
		}
	}
	return last.verdict()
}

// matching returns the rules that match a name, alone or with one of the fields after it.
func (r *Rules) matching(name string, fields ...string) []*compiled {
	afterName := r.globs.start().read(name, false)
	rules := append(afterName.rules(), r.literal[name]...)
	for _, field := range fields {
		rules = append(rules, afterName.read(field, true).rules()...)
		rules = append(rules, r.literal[name+field]...)
	}
	return rules
}

// CoversType returns the rule that ignores every resource of a type whole, as Match words it.
// It returns "" if there is none, or if a later rule might take anything back.
func (r *Rules) CoversType(resourceType string) (rule string) {
	covering := r.matching(resourceType)
	for _, place := range r.globs.start().read(resourceType+".", false) {
		if place.symbol == anyText { // a glob that ends here matches any id
			covering = append(covering, place.rules...)
		}
	}
	covering = slices.DeleteFunc(covering, func(c *compiled) bool { return c.negated || c.byLabels != nil })
	if len(covering) == 0 {
		return ""
	}
	last := slices.MaxFunc(covering, func(a, b *compiled) int { return a.order - b.order })
	for _, later := range r.rules[last.order:] {
		if later.negated && later.mayMatch(resourceType) {
			return ""
		}
	}
	// The type goes unread, so nothing shows any rule about it to be unused.
	for _, c := range r.rules {
		if strings.HasPrefix(c.prefix, resourceType+".") || slices.Contains(covering, c) {
			c.matched.Store(true)
		}
	}
	return last.verdict()
}

// mayMatch errs towards true: a glob that does not start with a type's name may start with a module's or a stack's.
func (c *compiled) mayMatch(resourceType string) bool {
	start, _, hasDot := strings.Cut(c.prefix, ".")
	switch {
	case !strings.HasPrefix(start, "google_") || strings.Contains(start, ":"):
		return true
	case hasDot || c.isLiteral:
		return start == resourceType
	default:
		return strings.HasPrefix(resourceType, start)
	}
}

// withLabels replaces each stand-in with those of its rules that a resource's labels satisfy.
func withLabels(matching []*compiled, labels value.Value) []*compiled {
	var rules []*compiled
	for _, rule := range matching {
		if rule.byLabels == nil {
			rules = append(rules, rule)
		} else {
			rules = append(rules, rule.byLabels.satisfiedBy(labels)...)
		}
	}
	return rules
}

func (c *compiled) verdict() string {
	if c == nil || c.negated {
		return ""
	}
	return c.String()
}
