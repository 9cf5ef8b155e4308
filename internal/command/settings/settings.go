// Package settings reads .driftscan.yaml, which keeps a repository's flags and ignore rules.
package settings

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"driftscan/internal/base/textio"
	"driftscan/internal/compare/ignore"
)

// DefaultFile is read from the working folder, if it is there.
const DefaultFile = ".driftscan.yaml"

const maxFileSize = 4 << 20

// flagsByKey has the flag that each key stands for.
var flagsByKey = map[string]string{
	"states": "state", "exclude_states": "exclude-state",
	"config": "config", "baseline": "baseline", "history": "history", "ignore_file": "ignore-file",
	"var_files": "var-file", "vars": "var",
	"projects": "project", "folders": "folder", "organization": "organization",
	"include_projects": "include-project", "exclude_projects": "exclude-project",
	"all": "all", "discover": "discover", "types": "type", "regions": "region",
	"format": "format", "outputs": "output", "next_steps": "next-steps",
	"fail_on": "fail-on", "managed_only": "managed-only", "cross_check": "cross-check",
	"source": "source", "who": "who", "who_days": "who-days", "concurrency": "concurrency", "timeout": "timeout",
}

// Settings is the file's content.
type Settings struct {
	Flags    []Flag
	Ignore   []ignore.Rule
	Stacks   []Stack
	Accepted []Acceptance
}

// Flag is one value for a flag.
type Flag struct {
	Name, Value string
	// Origin is the file, the line and the key.
	Origin string
}

// Load reads a file, and names its faults with their lines.
func Load(path string) (*Settings, error) {
	content, err := textio.ReadFile(path, maxFileSize)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return parse(path, content)
}

func parse(path string, content []byte) (*Settings, error) {
	top, err := parseYAML(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	settings, r := new(Settings), &reader{path: path}
	if top != nil {
		keys := append(slices.Sorted(maps.Keys(flagsByKey)), acceptedKey, "ignore", "stacks")
		r.entries(top, keys, func(key string, node *yaml.Node) { r.setting(settings, key, node) })
	}
	if r.unlisted > 0 {
		r.problems = append(r.problems, fmt.Errorf("%s: and %d more faults", path, r.unlisted))
	}
	return settings, errors.Join(r.problems...)
}

func (r *reader) setting(settings *Settings, key string, node *yaml.Node) {
	if key == "fail_on" && len(items(node)) == 0 {
		r.fault(node, "fail_on is empty: to fail on nothing, write none")
	}
	for _, item := range items(node) {
		origin := r.origin(item) + ": " + key
		switch key {
		case "ignore":
			settings.Ignore = append(settings.Ignore, r.rule(item))
		case acceptedKey:
			settings.Accepted = append(settings.Accepted, r.acceptance(item))
		case "stacks":
			stack := r.stack(item)
			settings.Stacks = append(settings.Stacks, stack)
			settings.Flags = append(settings.Flags, Flag{"config", stack.Folder, origin})
		default:
			settings.Flags = append(settings.Flags, Flag{flagsByKey[key], r.text(item), origin})
		}
	}
}

func (r *reader) rule(node *yaml.Node) ignore.Rule {
	rule := ignore.Rule{Origin: r.origin(node), Labels: map[string]string{}}
	r.entries(node, []string{"match", "labels", "reason", "expires"}, func(key string, node *yaml.Node) {
		switch key {
		case "match":
			rule.Pattern = r.text(node)
		case "labels":
			r.entries(node, nil, func(label string, node *yaml.Node) { rule.Labels[label] = r.text(node) })
		case "reason":
			rule.Reason = strings.TrimSpace(r.text(node))
		default:
			var err error
			rule.Expires, err = time.Parse(time.DateOnly, r.text(node))
			if err != nil {
				r.fault(node, "expires must be a date like 2030-01-31")
			}
		}
	})
	namesNothing := rule.Pattern == "" && len(rule.Labels) == 0
	if namesNothing || rule.Reason == "" {
		r.fault(node, "an ignore rule needs a reason, and match or labels")
	}
	if len(rule.Pattern) > ignore.MaxPatternLength {
		r.fault(node, "match is longer than the limit of %d bytes", ignore.MaxPatternLength)
	}
	rule.Pattern = cmp.Or(rule.Pattern, "*")
	return rule
}
