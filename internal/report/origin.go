package report

import (
	"fmt"
	"strings"
	"time"

	"driftscan/internal/base/terminal"
	"driftscan/internal/review/findings"
)

// origin says where the live data came from, unless that was the APIs themselves.
func origin(r *findings.Report) string {
	return strings.TrimSpace(sourceOrigin(r.Source) + " " + discoveryOrigin(r.Discovery))
}

func sourceOrigin(source findings.Source) string {
	switch {
	case source.Kind == findings.FromAssets:
		return "Live data is from Cloud Asset Inventory, which can lag by hours. " +
			"Each finding was confirmed by a live read; recent drift may not show yet."
	case source.Kind == findings.FromSnapshot && source.Time != "":
		return fmt.Sprintf("Live data is from the snapshot %s, taken %s.", source.Name, source.Time)
	case source.Kind == findings.FromSnapshot:
		return fmt.Sprintf("Live data is from the export %s, and is as old as that is.", source.Name)
	default:
		return ""
	}
}

func discoveryOrigin(d *findings.Discovery) string {
	if d == nil {
		return ""
	}
	text := "Searched " + terminal.Plural(d.Types, "more type") + " in Cloud Asset Inventory"
	if read, err := time.Parse(time.RFC3339, d.Time); err == nil {
		text += ", as of " + read.UTC().Format(time.RFC3339)
	}
	text += "; it can lag by hours."
	if d.Confirmed > 0 {
		text += " The provider confirmed " + terminal.Plural(d.Confirmed, "finding") + "."
	}
	counted := 0
	for _, count := range d.Counted {
		counted += count
	}
	if counted > 0 {
		text += fmt.Sprintf(" Only counted, as contents, settings or of no Terraform type: %d.", counted)
	}
	return text
}
