package report

import (
	"strings"

	"driftscan/internal/review/findings"
)

const (
	patchTitle  = "What driftscan fix would write"
	patchCaveat = "Risky changes, and hunks that hold a masked value, are left out."
)

// shownPatch is for reading, so it has plain line ends and no byte-order mark.
func shownPatch(r *findings.Report) string {
	plain := strings.NewReplacer("\r\n", "\n", "\ufeff", "").Replace(r.Patch)
	return inertLinesOf(strings.Split(strings.TrimSuffix(plain, "\n"), "\n"))
}
