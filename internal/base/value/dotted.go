package value

import "strings"

// A dotted path, such as node_config.labels, names a field of a schema. It has no keys, and "" is the whole resource.

// Within reports whether a dotted path is outer, or lies under it. Everything lies under "".
func Within(path, outer string) bool {
	rest, ok := strings.CutPrefix(path, outer)
	endsAtAName := rest == "" || rest[0] == '.' || outer == ""
	return ok && endsAtAName
}

// Nested reports whether either of two dotted paths is Within the other.
func Nested(a, b string) bool { return Within(a, b) || Within(b, a) }

// Below returns the dotted path of a name in the block at outer.
func Below(outer, name string) string {
	if outer == "" {
		return name
	}
	return outer + "." + name
}

// Above returns a dotted path without its last name.
func Above(path string) string { return path[:max(strings.LastIndexByte(path, '.'), 0)] }

// PathOf returns a dotted path as steps with no keys.
func PathOf(dotted string) Path {
	var path Path
	for name := range strings.SplitSeq(dotted, ".") {
		path = append(path, Step{Name: name})
	}
	return path
}
