package report

import (
	"fmt"
	"math"
	"strings"

	"driftscan/internal/review/findings"
)

const (
	patchTitle = "What driftscan fix would write"
	wholePatch = math.MaxInt
)

func hasPatch(r *findings.Report) bool { return r.Patch != "" || r.HiddenHunks > 0 }

// shownPatch returns as many whole hunks as fit a size, and a caveat that counts those which are left out.
// It is for reading, so it has plain line ends and no byte-order mark.
func shownPatch(r *findings.Report, size int) (patch, caveat string) {
	plain := strings.NewReplacer("\r\n", "\n", "\ufeff", "").Replace(r.Patch)
	lines := strings.Split(strings.TrimSuffix(plain, "\n"), "\n")
	var hunks, shownHunks, shownLines int
	for i, line := range lines {
		if strings.HasPrefix(line, "@@ ") {
			hunks++
		}
		size -= len(line) + 1
		if size >= 0 && endsHunk(lines, i) {
			shownHunks, shownLines = hunks, i+1
		}
	}
	total := hunks + r.HiddenHunks
	caveat = "Risky changes are left out."
	if r.HiddenHunks > 0 {
		caveat += fmt.Sprintf(" Hunks that may show a secret are left out: %d of %d.", r.HiddenHunks, total)
	}
	if shownHunks < hunks {
		caveat += fmt.Sprintf(" Hunks that do not fit here are left out: %d of %d.", hunks-shownHunks, total)
		caveat += " `driftscan fix` prints the whole patch."
	}
	return inertLinesOf(lines[:shownLines]), caveat
}

func endsHunk(lines []string, i int) bool {
	if i+1 == len(lines) {
		return true
	}
	isHeader := strings.HasPrefix(lines[i], "+++ b/")
	isBeforeHunk := !isHeader && strings.HasPrefix(lines[i+1], "@@ ")
	return isBeforeHunk || strings.HasPrefix(lines[i+1], "--- a/")
}
