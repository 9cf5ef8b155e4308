package report

import (
	"fmt"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/compare/drift"
	"driftscan/internal/review/findings"
)

func TestThePageShowsThreeSidesOfAChange(t *testing.T) {
	for _, c := range []struct{ code, state, live, want string }{
		{`5`, `7`, `2`, `{[5] } {[7] } {[2] }`},
		{`null`, `7`, `2`, `{[(not set)] } {[7] } {[2] }`},
		{`[1]`, `[1]`, `[1, 2]`, `{[1] } {[1] } {[1 + 2] }`},
		{`[2]`, `[]`, `[2]`, `{[+ 2] } {[(none)] } {[+ 2] }`},
		{`[]`, `[1]`, `[]`, `{[(none)] } {[- 1] } {[(none)] }`},
		{`null`, `[1, 2, 3, 4, 5]`, `[1, 2, 3, 4, 5, 6]`,
			`{[(not set)] } {[(5 kept)] [1, 2, 3, 4, 5]} {[(5 kept) + 6] [1, 2, 3, 4, 5, 6]}`},
	} {
		shown := newPageChange(&findings.Resource{Status: drift.Changed}, findings.Change{
			Values:     findings.Values{State: value.MustParse(c.state), Live: value.MustParse(c.live)},
			Configured: value.MustParse(c.code),
		})
		if got := fmt.Sprint(shown.Code, shown.State, shown.Live); got != c.want {
			t.Errorf("%s, %s and %s are shown as %s, want %s", c.code, c.state, c.live, got, c.want)
		}
	}
}
