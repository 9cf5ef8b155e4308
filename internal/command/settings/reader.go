package settings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxFaults is how many of a file's faults an error lists.
const maxFaults = 20

// reader takes values out of the YAML, and gathers its faults.
type reader struct {
	path     string
	problems []error
	// unlisted counts the faults past maxFaults.
	unlisted int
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
