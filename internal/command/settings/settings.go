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

// maxFaults is how many of a file's faults an error lists.
const maxFaults = 20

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

type reader struct {
	path     string
	problems []error
	// unlisted counts the faults past maxFaults.
	unlisted int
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
		if key == "ignore" {
			settings.Ignore = append(settings.Ignore, r.rule(item))
			continue
		}
		if key == acceptedKey {
			settings.Accepted = append(settings.Accepted, r.acceptance(item))
			continue
		}
		if key == "stacks" {
			stack := r.stack(item)
			settings.Stacks = append(settings.Stacks, stack)
			settings.Flags = append(settings.Flags, Flag{"config", stack.Folder, r.origin(item) + ": " + key})
			continue
		}
		flag := Flag{Name: flagsByKey[key], Value: r.text(item), Origin: r.origin(item) + ": " + key}
		settings.Flags = append(settings.Flags, flag)
	}
}

func (r *reader) origin(node *yaml.Node) string { return fmt.Sprintf("%s:%d", r.path, node.Line) }

func (r *reader) fault(node *yaml.Node, format string, args ...any) {
	if len(r.problems) == maxFaults {
		r.unlisted++
		return
	}
	r.problems = append(r.problems, fmt.Errorf("%s: %s", r.origin(node), fmt.Sprintf(format, args...)))
}

func resolved(node *yaml.Node) *yaml.Node { return cmp.Or(node.Alias, node) }

// items takes one value for a list of one.
func items(node *yaml.Node) []*yaml.Node {
	node = resolved(node)
	switch {
	case node.Kind == yaml.SequenceNode:
		return node.Content
	case isNull(node):
		return nil
	default:
		return []*yaml.Node{node}
	}
}

func (r *reader) text(node *yaml.Node) string {
	if resolved(node).Kind != yaml.ScalarNode {
		r.fault(node, "expected a plain value here")
	}
	return resolved(node).Value
}

// entries visits a mapping. It takes any key if known is nil.
func (r *reader) entries(node *yaml.Node, known []string, visit func(key string, node *yaml.Node)) {
	node = resolved(node)
	if node.Kind != yaml.MappingNode && !isNull(node) {
		r.fault(node, "expected `key: value` entries here")
		return
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0].Value
		switch {
		case known != nil && !slices.Contains(known, key):
			r.fault(pair[0], "unknown key %q: use one of %s", key, strings.Join(known, ", "))
		case seen[key]:
			r.fault(pair[0], "%s is there twice: merge the two", key)
		default:
			seen[key] = true
			visit(key, pair[1])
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
	if rule.Pattern == "" && len(rule.Labels) == 0 || rule.Reason == "" {
		r.fault(node, "an ignore rule needs a reason, and match or labels")
	}
	if len(rule.Pattern) > ignore.MaxPatternLength {
		r.fault(node, "match is longer than the limit of %d bytes", ignore.MaxPatternLength)
	}
	rule.Pattern = cmp.Or(rule.Pattern, "*")
	return rule
}
