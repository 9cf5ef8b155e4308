package run

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"driftscan/internal/base/secret"
	"driftscan/internal/base/value"
	"driftscan/internal/code/stack"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/ignore"
	"driftscan/internal/compare/scan"
	"driftscan/internal/readers"
	"driftscan/internal/review/findings"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/services"
)

// uncheckedList gathers what a scan did not compare, but for what an ignore rule accepts.
type uncheckedList struct {
	rules   *ignore.Rules
	entries []findings.Unchecked
}

// unchecked takes whether the code was asked for.
func unchecked(outcome *scan.Outcome, rules *ignore.Rules, wantsCode bool) []findings.Unchecked {
	list := uncheckedList{rules: rules}
	if wantsCode {
		list.addUnpaired(outcome.Stacks)
	}
	list.addSkipped(outcome.Skipped)
	for _, result := range outcome.Results {
		if result.Instance != nil {
			list.addResult(result)
		}
	}
	for _, state := range outcome.Stacks.States() {
		for _, other := range state.Unsupported {
			if !catalog.IsGoogleType(other.Type) {
				continue
			}
			entry := findings.Unchecked{Kind: findings.UncheckedResource, What: other.Address, State: state.Source}
			entry.Stack, entry.Why = state.Stack, whyUnread(other.Type, outcome)
			subject := ignore.Subject{Type: other.Type, ID: other.ID, Address: other.Address, Stack: state.Stack}
			list.add(entry, subject, nil)
		}
	}
	list.addDiscovery(outcome.Discovery)
	return list.entries
}

func (l *uncheckedList) add(entry findings.Unchecked, subject ignore.Subject, path value.Path) {
	if l.rules.Match(subject, path) == "" {
		l.entries = append(l.entries, entry)
	}
}

// addSkipped has one entry for each type and cause, however many containers met it.
func (l *uncheckedList) addSkipped(all []readers.Skipped) {
	var causes []readers.Skipped
	places := map[readers.Skipped][]string{}
	for _, skipped := range all {
		cause := skipped
		cause.Container = ""
		if places[cause] == nil {
			causes = append(causes, cause)
		}
		places[cause] = append(places[cause], skipped.Container)
	}
	for _, cause := range causes {
		where := slices.Compact(places[cause])
		entry := findings.Unchecked{Kind: findings.UncheckedType, What: cause.Type, Permission: cause.Permission}
		entry.Why = cause.Why + ", in " + where[0]
		if len(where) > 1 {
			entry.Why += fmt.Sprintf(" and %d more", len(where)-1)
		}
		l.add(entry, ignore.Subject{Type: cause.Type}, nil)
	}
}

func whyUnread(typeName string, outcome *scan.Outcome) string {
	switch {
	case outcome.NeedsAll(typeName):
		return "its type is read only with --all"
	case services.FetchesSecret(typeName):
		return "reading it fetches a secret, so it takes --provider-plugin and a --type that names it"
	default:
		return "its type has no reader: --provider-plugin=auto would check it"
	}
}

// addUnpaired lets a rule name a folder or a state as it would name a type.
func (l *uncheckedList) addUnpaired(stacks stack.Set) {
	for _, s := range slices.Concat(stacks.Stateless, stacks.Stacks) {
		if s.Gap == "" {
			continue
		}
		entry := findings.Unchecked{Kind: findings.UncheckedStack, What: s.Name, Why: s.Gap}
		entry.File = cmp.Or(s.CLI.BackendFile, s.CLI.Folder)
		if s.State != nil {
			entry.State, entry.Stack = s.State.Source, s.Name
		}
		l.add(entry, ignore.Subject{Type: s.CLI.Folder, Stack: s.Name}, nil)
	}
	for _, s := range stacks.Stacks {
		if s.Config != nil || !hasGoogleResources(s.State) {
			continue
		}
		source := s.State.Source
		entry := findings.Unchecked{Kind: findings.UncheckedState, What: source, State: source}
		entry.Why = "no code was found for this state: name it with --config FOLDER=GLOB"
		l.add(entry, ignore.Subject{Type: source}, nil)
	}
}

func hasGoogleResources(state *tfstate.State) bool {
	isGoogles := func(other tfstate.Unsupported) bool { return catalog.IsGoogleType(other.Type) }
	return len(state.Instances) > 0 || slices.ContainsFunc(state.Unsupported, isGoogles)
}

func (l *uncheckedList) addResult(r *scan.Result) {
	add := func(kind findings.UncheckedKind, path, why string) {
		entry := findings.Unchecked{Kind: kind, What: r.Address(), Why: why, State: r.StateName(), Stack: r.StackName()}
		var steps value.Path
		if path != "" {
			entry.What, steps = entry.What+"."+path, value.PathOf(path)
		}
		if kind == findings.UncheckedArgument && r.Code != nil {
			entry.File = r.Code.Position().File
		}
		l.add(entry, drift.SubjectOf(r.Instance, l.rules, nil), steps)
	}
	if r.Status == drift.Unknown || r.IsOutOfScope {
		add(findings.UncheckedResource, "", secret.Scrub(r.Reason))
	}
	var tooNew []string
	for _, attribute := range r.Unfamiliar {
		if attribute.Matters && !slices.Contains(tooNew, attribute.Path) {
			tooNew = append(tooNew, attribute.Path)
			add(findings.UncheckedAttribute, attribute.Path,
				"it is too new for driftscan: upgrade, or have the provider judge it with --provider-plugin=auto")
		}
	}
	if r.WhyNoCode != "" {
		add(findings.UncheckedArgument, "", "its code was not compared, since "+r.WhyNoCode)
	}
	if r.Code != nil {
		for _, path := range r.Code.Unevaluated {
			add(findings.UncheckedArgument, path, "its value in the code could not be worked out")
		}
	}
}

func unfamiliarByType(outcome *scan.Outcome) map[string][]string {
	byType := map[string][]string{}
	for _, result := range outcome.Results {
		name := result.ID.Type.Name
		for _, attribute := range result.Unfamiliar {
			if i, isListed := slices.BinarySearch(byType[name], attribute.Path); !isListed {
				byType[name] = slices.Insert(byType[name], i, attribute.Path)
			}
		}
	}
	return byType
}

// ignoreRules counts what each rule hid.
func (r reporter) ignoreRules() []findings.IgnoreRule {
	resources, changes := map[string]int{}, map[string]int{}
	for _, result := range r.outcome.Results {
		if rule, isByRule := strings.CutPrefix(result.Reason, "ignore rule "); isByRule {
			resources[rule]++
		}
		for _, rule := range result.HiddenBy {
			changes[rule]++
		}
	}
	var used []findings.IgnoreRule
	for rule := range r.ignore.All() {
		name := rule.String()
		if resources[name]+changes[name] > 0 {
			used = append(used, findings.IgnoreRule{
				Origin: rule.Origin, Pattern: rule.Pattern, Reason: rule.Reason, Until: rule.LastDay(),
				Resources: resources[name], Changes: changes[name],
			})
		}
	}
	return used
}
