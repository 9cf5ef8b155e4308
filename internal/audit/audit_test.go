package audit

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestNoMinuteHasMoreCallsThanTheQuota(t *testing.T) {
	var reader Reader
	now := time.Unix(0, 0)
	for call := range 3 * callsPerMinute {
		if got, want := reader.reserveTurn(now), time.Duration(call/callsPerMinute)*time.Minute; got != want {
			t.Fatalf("call %d waits %s, want %s", call, got, want)
		}
	}
}

func TestManyNamesMakeFewFiltersOfAllowedLength(t *testing.T) {
	names := make([]string, 1000)
	for i := range names {
		names[i] = fmt.Sprintf("/europe-west1/functions/function-%04d", i)
	}
	all := filters("p", time.Unix(0, 0), names)
	for _, filter := range all {
		if len(filter) > longestFilter || !strings.HasSuffix(filter, `")`) {
			t.Errorf("a filter of %d characters ends %q", len(filter), filter[len(filter)-9:])
		}
	}
	if got := strings.Count(strings.Join(all, ""), "/functions/"); len(all) != 3 || got != len(names) {
		t.Errorf("%d filters with %d names", len(all), got)
	}
}
