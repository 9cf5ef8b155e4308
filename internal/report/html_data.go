package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"driftscan/internal/base/terminal"
	"driftscan/internal/review/findings"
)

// pageData is the report, already worded and in order. The page's script puts it in the document as text only.
type pageData struct {
	Verdict, News, Coverage, Version string
	Mood                             mood
	// Doubts keep a calm verdict from being green. The script adds the age of ReadAt, the time of the live data.
	Doubts            []string
	ScannedAt, ReadAt string
	KnowsWhatIsNew    bool
	Errors            []string
	Groups            []pageGroup
	Trend             []findings.Day
	Patch             *pagePatch `json:",omitempty"`
	Undo              []pageUndo
	UndoCaveat        string
	Places            []pagePlace
	ManagedMeaning    string
	Lists             []list
}

// pagePatch has lines to read, and the exact text to copy.
type pagePatch struct {
	Title, Caveat, Text string
	Shown               []string
}

// pageUndo has its command as words, so that the script can leave out the targets that the filters hide.
type pageUndo struct {
	State, Text string
	Words       []pageWord
}

type pageWord struct {
	Text     string
	IsTarget bool `json:",omitzero"`
}

// pagePlace is a project, a folder or an organization.
type pagePlace struct{ Name, Managed string }

func newPageData(r *findings.Report, version string) pageData {
	o := outlineOf(r)
	data := pageData{
		Verdict: verdict(r, o), Coverage: strings.TrimSpace(coverage(r) + " " + origin(r)),
		Version: version, Mood: moodOf(r, o), Doubts: doubts(r), Errors: errorMessages(r),
		KnowsWhatIsNew: r.Baseline != nil || followsAScan(r),
		Groups:         pageGroups(r, o), Trend: r.Trend, Patch: newPagePatch(r), UndoCaveat: targetCaveat,
		ManagedMeaning: managedMeaning, Lists: closingLists(r),
	}
	data.News = pageNews(r, data.Groups)
	if !r.ScannedAt.IsZero() {
		data.ScannedAt = r.ScannedAt.UTC().Format(time.RFC3339)
		data.ReadAt = r.ReadAt().UTC().Format(time.RFC3339)
	}
	for _, undo := range r.Undo {
		holder := terminal.Inert(cmp.Or(undo.Stack, undo.State))
		data.Undo = append(data.Undo, pageUndo{holder, undo.Text, wordsOf(undo.Command)})
	}
	if len(r.Warnings) > 0 {
		data.Lists = append(data.Lists, list{"Warnings", r.Warnings})
	}
	for _, p := range r.Projects {
		data.Places = append(data.Places, pagePlace{p.Project, managedShare(p.Totals)})
	}
	for _, c := range r.Containers {
		data.Places = append(data.Places, pagePlace{c.Container, managedShare(c.Totals)})
	}
	return data
}

func doubts(r *findings.Report) []string {
	const enoughPercent = 80
	var all []string
	if s := r.Summary; 100*s.InStatesCompared < enoughPercent*s.InStates {
		all = append(all, fmt.Sprintf("Only %d%% of the resources were compared.", 100*s.InStatesCompared/s.InStates))
	}
	if r.Source.Kind == findings.FromSnapshot && r.Source.Time == "" {
		all = append(all, "The age of the live data is not known.")
	}
	return all
}

// followsAScan reports whether a history shows signs of an earlier scan. In its first, nothing is new.
func followsAScan(r *findings.Report) bool {
	wasThere := func(t findings.Tracking) bool { return !t.FirstSeen.IsZero() && t.FirstSeen.Before(r.ScannedAt) }
	return len(r.Trend) > 1 || r.Summary.New+len(r.Resolved) > 0 ||
		slices.ContainsFunc(r.Resources, func(one findings.Resource) bool { return wasThere(one.Tracking) }) ||
		slices.ContainsFunc(r.Divergences, func(d findings.Divergence) bool { return wasThere(d.Tracking) })
}

// pageNews says what "new" is measured against, and how much is.
func pageNews(r *findings.Report, groups []pageGroup) string {
	var fresh, known int
	for _, g := range groups {
		for i := range g.Resources {
			if g.Resources[i].New {
				fresh++
			}
		}
		if g.Kind == knownGroup || g.Kind == knownRiskGroup {
			known += len(g.Resources)
		}
	}
	baseline := "No baseline."
	if r.Baseline != nil {
		baseline = fmt.Sprintf("The baseline knows %s.", terminal.Plural(known, "finding"))
	}
	switch {
	case followsAScan(r):
		return fmt.Sprintf("%s New since the last scan: %d.", baseline, fresh)
	case r.Baseline != nil:
		return fmt.Sprintf("%s New since then: %d.", baseline, fresh)
	default:
		return "No baseline and no earlier scan, so what is new is not known."
	}
}

func newPagePatch(r *findings.Report) *pagePatch {
	if !hasPatch(r) {
		return nil
	}
	shown, caveat := shownPatch(r, wholePatch)
	shown = strings.ReplaceAll(shown, terminal.Inert("\t"), "\t")
	caveat = "It is for the whole scan, whatever the filters. " + caveat
	return &pagePatch{Title: patchTitle, Caveat: caveat, Text: r.Patch, Shown: strings.Split(shown, "\n")}
}

func wordsOf(command string) []pageWord {
	var words []pageWord
	for _, word := range shellWord.FindAllString(command, -1) {
		words = append(words, pageWord{word, strings.HasPrefix(strings.TrimPrefix(word, "'"), "-target=")})
	}
	return words
}

// joinedTargets returns the words that a resource adds to the command that undoes several of its state.
func joinedTargets(r *findings.Resource, joined map[findings.Managed]bool) []string {
	isJoined := func(target string) bool { return joined[findings.Managed{State: r.State, Address: target}] }
	var targets []string
	for _, step := range r.NextSteps {
		if r.Excused() || !slices.ContainsFunc(step.Targets, isJoined) {
			continue
		}
		for _, word := range wordsOf(step.Command) {
			if word.IsTarget {
				targets = append(targets, word.Text)
			}
		}
	}
	return targets
}
