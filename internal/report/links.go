package report

import (
	"regexp"
	"slices"
	"strings"

	"driftscan/internal/base/value"
)

var (
	// resourceLink is a resource's path, which may follow the address of its API.
	resourceLink = regexp.MustCompile(
		`^((?:https:)?//[\w.-]+\.googleapis\.com/(?:\w+/){0,2})?(projects(?:/[^/\s]+){3,})$`)
	// linkPart is a collection with a name, or Compute's "global", which has none.
	linkPart = regexp.MustCompile(`global/|[^/]+/[^/]+/?|[^/]+`)
)

// shortenLinks drops what all links in the two values start with. A link that has no other to differ from
// is held against the id of the resource, so that one into another project or region stands out.
func shortenLinks(id string, state, live value.Value) (shortState, shortLive value.Value) {
	both := value.NewList(state, live)
	parts, addresses := map[string][]string{}, map[string]bool{}
	mapStrings(both, func(text string) string {
		match := resourceLink.FindStringSubmatch(text)
		if match != nil {
			addresses[match[1]] = true
			parts[text] = linkPart.FindAllString(match[2], -1)
		}
		return text
	})
	delete(addresses, "")
	if len(parts) == 0 || len(addresses) > 1 {
		return state, live
	}
	var paths [][]string
	for _, path := range parts {
		paths = append(paths, path)
	}
	slices.SortFunc(paths, slices.Compare)
	if len(slices.CompactFunc(slices.Clone(paths), slices.Equal)) < len(paths) {
		return state, live // one is written both with and without the API's address
	}
	if len(paths) == 1 {
		paths = append(paths, linkPart.FindAllString(id, -1))
	}
	shared := sharedStart(paths[0], paths[len(paths)-1])
	for _, path := range parts {
		shared = min(shared, len(path)-1)
	}
	short := mapStrings(both, func(text string) string {
		if parts[text] == nil {
			return text
		}
		rest := strings.Join(parts[text][shared:], "")
		if rest == text {
			return text
		}
		return "…/" + rest
	})
	return short.Items()[0], short.Items()[1]
}

func sharedStart[T comparable](a, b []T) int {
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	return shared
}

// mapStrings changes every string in a value, at any depth.
func mapStrings(v value.Value, change func(string) string) value.Value {
	switch v.Kind() {
	case value.String:
		return value.NewString(change(v.Text()))
	case value.List:
		return v.Map(func(item value.Value) value.Value { return mapStrings(item, change) })
	case value.Object:
		members := slices.Clone(v.Members())
		for i, member := range members {
			members[i].Value = mapStrings(member.Value, change)
		}
		return value.NewObject(members...)
	default:
		return v
	}
}
