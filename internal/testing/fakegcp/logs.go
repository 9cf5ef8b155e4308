package fakegcp

import (
	"slices"
	"strings"

	"driftscan/internal/base/value"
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
