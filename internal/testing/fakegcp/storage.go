package fakegcp

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"driftscan/internal/base/value"
)

var objectsPath = regexp.MustCompile(`^b/([^/]+)/o(/.*)?$`)

// objects serves one of Cloud Storage's objects, or a list of them.
func (v view) objects(c call) value.Value {
	match := objectsPath.FindStringSubmatch(c.path)
	bucket, name := match[1], match[2]
	if name != "" {
		return v.Objects[bucket+name]
	}
	var items []value.Value
	for _, path := range slices.Sorted(maps.Keys(v.Objects)) {
		if strings.HasPrefix(path, bucket+"/"+c.query.Get("prefix")) {
			items = append(items, object("name", value.NewString(path[len(bucket)+1:])))
		}
	}
	items, answer := page(v, items, c.query.Get("pageToken"))
	return withList(answer, "items", items)
}
