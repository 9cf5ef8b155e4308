package value

import (
	"slices"
	"strconv"
	"strings"
)

// Step is one attribute or block on the way to a value, and which of its elements is meant.
type Step struct {
	Name string
	// Key is a string for a map key or the natural key of a block's item, a number for an
	// index, and absent for the whole.
	Key Value
	// Position is where the item with a natural key stands among its block's items. String leaves it out.
	Position int
}

// Path leads from a resource to a value in it. It stays in steps, since keys may contain dots.
type Path []Step

// String spells the path as Terraform does: node_config[0].labels["team"].
func (p Path) String() string {
	var out []byte
	for i, step := range p {
		if i > 0 {
			out = append(out, '.')
		}
		out = append(out, step.Name...)
		if step.Key.Exists() {
			out = append(step.Key.AppendJSON(append(out, '[')), ']')
		}
	}
	return string(out)
}

// Dotted returns the path in the schema: the names alone.
func (p Path) Dotted() string {
	names := make([]string, len(p))
	for i, step := range p {
		names[i] = step.Name
	}
	return strings.Join(names, ".")
}

// Overlaps reports whether one path leads to or through the other.
func (p Path) Overlaps(other Path) bool {
	for i := range min(len(p), len(other)) {
		a, b := p[i], other[i]
		keysDiffer := a.Key.Exists() && b.Key.Exists() && a.Key.Text() != b.Key.Text()
		if a.Name != b.Name || keysDiffer {
			return false
		}
	}
	return true
}

// EntryName returns what a free-form value at the path is called: its key in a map, or that of the item around it.
func (p Path) EntryName() string {
	for _, step := range slices.Backward(p[max(len(p)-2, 0):]) {
		if step.Key.Kind() == String {
			return step.Key.Text()
		}
	}
	return p.Last().Name
}

// Last returns the final step.
func (p Path) Last() Step { return p[len(p)-1] }

// MarshalText implements encoding.TextMarshaler.
func (p Path) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads what String wrote.
func (p *Path) UnmarshalText(text []byte) error {
	*p = nil
	for rest := string(text); rest != ""; rest = strings.TrimPrefix(rest, ".") {
		end := strings.IndexAny(rest+".", ".[")
		step := Step{Name: rest[:end]}
		rest = rest[end:]
		if inside, ok := strings.CutPrefix(rest, "["); ok {
			key, err := strconv.QuotedPrefix(inside)
			if err != nil {
				key, _, _ = strings.Cut(inside, "]")
			}
			step.Key, err = Parse([]byte(key))
			if err != nil {
				return err
			}
			rest = strings.TrimPrefix(inside[len(key):], "]")
		}
		*p = append(*p, step)
	}
	return nil
}
