package report

import (
	"strings"
	"testing"

	"driftscan/internal/review/findings"
)

func TestAPatchCountsWhatItLeavesOut(t *testing.T) {
	const header, hunk = "--- a/f\n+++ b/f\n", "@@ -1 +1 @@\n-a\n+b\n"
	r := &findings.Report{Patch: header + hunk + hunk + header + hunk, HiddenHunks: 2}
	patch, caveat := shownPatch(r, wholePatch)
	if patch+"\n" != r.Patch || !strings.HasSuffix(caveat, "secret are left out: 2 of 5.") {
		t.Errorf("%s\n%s", caveat, patch)
	}
	patch, caveat = shownPatch(r, len(r.Patch)-2)
	if patch+"\n" != header+hunk+hunk || !strings.Contains(caveat, "fit here are left out: 1 of 5.") {
		t.Errorf("%s\n%s", caveat, patch)
	}
}
