package report

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"driftscan/internal/base/terminal"
	"driftscan/internal/review/findings"
)

// What the formats say of a finding's key, age, owners and acceptance.

// trackingMarks may have outside text in them.
func trackingMarks(r *findings.Resource) []mark {
	if r.ShortKey == "" {
		return nil
	}
	return append([]mark{{Text: "key " + r.ShortKey}}, marksOfAgeAndOwners(r)...)
}

func marksOfAgeAndOwners(r *findings.Resource) []mark {
	var all []mark
	switch {
	case r.IsNew:
		all = append(all, mark{Text: "new"})
	case !r.FirstSeen.IsZero():
		all = append(all, mark{Text: "first seen " + timeAgo(r.Age)})
	}
	if len(r.Owners) > 0 {
		all = append(all, mark{Text: "owned by " + strings.Join(r.Owners, ", ")})
	}
	return all
}

// timeAgo rounds, since a nightly job starts a little earlier or later each time.
func timeAgo(age time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case age < time.Hour:
		return "within the hour"
	case age < day-2*time.Hour:
		return terminal.Plural(int(age.Round(time.Hour)/time.Hour), "hour") + " ago"
	default:
		return terminal.Plural(int(age.Round(day)/day), "day") + " ago"
	}
}

func acceptanceRemark(a *findings.Acceptance) remark {
	switch a.Lapsed {
	case findings.Expired:
		return remark{"was accepted until " + a.Until, a.Reason}
	case findings.ValuesChanged:
		return remark{"was accepted with other values", a.Reason}
	default:
		return remark{"accepted until " + a.Until, a.Reason}
	}
}

// news is the part of the verdict that tells this scan from the last.
func news(r *findings.Report) string {
	counts := countList{{r.Summary.New, "new"}, {len(r.Resolved), "resolved"}}.String()
	text := ""
	if counts != "" {
		text = " Since the last scan: " + counts + "."
	}
	if r.Summary.Accepted > 0 {
		text += fmt.Sprintf(" Accepted: %d.", r.Summary.Accepted)
	}
	return text
}

func resolvedList(r *findings.Report) list {
	l := list{Title: "Resolved since the last scan"}
	for _, gone := range r.Resolved {
		name := cmp.Or(gone.Address, gone.ID)
		if gone.Stack != "" && len(r.Stacks) > 1 {
			name += " in " + gone.Stack
		}
		age := timeAgo(r.ScannedAt.Sub(gone.FirstSeen))
		l.Items = append(l.Items, fmt.Sprintf("%s: was %s, first seen %s", name, gone.Was, age))
	}
	return l
}
