package fakegcp

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"driftscan/internal/value"
)

// logEntries applies no filter but the project, so a client must cope with entries it did not ask for.
func (v view) logEntries(c call) value.Value {
	project := c.body.Get("resourceNames").First().Text()
	entries := slices.DeleteFunc(slices.Clone(v.Log), func(entry value.Value) bool {
		return !strings.HasPrefix(entry.Get("logName").Text(), project+"/")
	})
	entries, answer := page(v, entries, c.body.Get("pageToken").Text(), c.body.Get("pageSize").Text())
	return withList(answer, "entries", entries)
}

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
