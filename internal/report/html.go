package report

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"driftscan/internal/base/terminal"
	"driftscan/internal/base/value"
	"driftscan/internal/compare/drift"
	"driftscan/internal/review/findings"
)

var (
	//go:embed page/page.html
	pageHTML string
	//go:embed page/page.css
	pageCSS string
	//go:embed page/page.js
	pageJS string
)

// pageData is the report, already worded and in order. The page's script puts it in the document as text only.
type pageData struct {
	Verdict, Coverage, Version string
	Mood                       mood
	Errors                     []string
	Groups                     []pageGroup
	Patch                      *pagePatch `json:",omitempty"`
	Undo                       []findings.Step
	ProjectHeader              []string
	ManagedMeaning             string
	Projects                   [][]string
	Containers                 [][]string `json:",omitempty"`
	Lists                      []list
}

type pageGroup struct {
	Title, Meaning string
	Kind           pageGroupKind
	Resources      []pageResource
}

// pageGroupKind tells the script how to show a group at first.
type pageGroupKind string

const (
	riskyGroup    pageGroupKind = "risky"
	findingsGroup pageGroupKind = "findings"
	knownGroup    pageGroupKind = "known"
	quietGroup    pageGroupKind = "quiet"
)

type pagePatch struct{ Title, Caveat, Text string }

type pageResource struct {
	Status                            drift.Status
	Name, Type, Project, State, Where string
	Marks                             []mark          `json:",omitempty"`
	Risky                             bool            `json:",omitzero"`
	Changes                           []pageChange    `json:",omitempty"`
	Remarks                           []string        `json:",omitempty"`
	Steps                             []findings.Step `json:",omitempty"`
}

type pageChange struct {
	Path          string
	Before, After pageValue
	Marks         []mark `json:",omitempty"`
}

type pageValue struct {
	Lines []string
	// Whole is there if Lines leave something out.
	Whole string `json:",omitempty"`
}

func newPageData(r *findings.Report, version string) pageData {
	o := outlineOf(r)
	data := pageData{
		Verdict: verdict(r, o), Coverage: strings.TrimSpace(coverage(r) + " " + origin(r)), Version: version,
		Mood: moodOf(r, o), Errors: errorMessages(r), Lists: closingLists(r), ProjectHeader: projectHeader,
		ManagedMeaning: managedMeaning,
	}
	for _, g := range o.groups {
		kind := findingsGroup
		if g.heading == riskyHeading {
			kind = riskyGroup
		}
		data.addGroup(kind, g)
	}
	data.addGroup(knownGroup, group{heading: knownHeading, resources: o.known})
	data.addGroup(quietGroup, group{heading: quietHeading, resources: o.quiet})
	if hasPatch(r) {
		patch, caveat := shownPatch(r, wholePatch)
		data.Patch = &pagePatch{patchTitle, caveat, patch}
	}
	for _, undo := range r.Undo {
		undo.Text = cmp.Or(undo.Stack, undo.State) + ": " + undo.Text
		data.Undo = append(data.Undo, undo.Step)
	}
	data.Undo = withTargetCaveat(data.Undo)
	if len(r.Warnings) > 0 {
		data.Lists = append(data.Lists, list{"Warnings", r.Warnings})
	}
	for _, p := range r.Projects {
		data.Projects = append(data.Projects, totalsRow(p.Project, p.Totals))
	}
	for _, c := range r.Containers {
		data.Containers = append(data.Containers, totalsRow(c.Container, c.Totals))
	}
	return data
}

func (data *pageData) addGroup(kind pageGroupKind, g group) {
	shown := pageGroup{Title: terminal.Inert(g.name()), Meaning: g.explanation(), Kind: kind}
	for _, resource := range g.resources {
		shown.Resources = append(shown.Resources, newPageResource(resource))
	}
	data.Groups = append(data.Groups, shown)
}

func writeHTML(out *bufio.Writer, r *findings.Report, options Options) error {
	data := newPageData(r, options.Version)
	encoded, err := json.Marshal(data, jsontext.EscapeForHTML(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	// Browsers hash a script with plain line ends, whatever a checkout has made of them.
	style, script := strings.ReplaceAll(pageCSS, "\r", ""), strings.ReplaceAll(pageJS, "\r", "")
	_, err = strings.NewReplacer(
		"{{policy}}", "default-src 'none'; style-src "+policyHash(style)+"; script-src "+policyHash(script),
		"{{style}}", style, "{{script}}", script, "{{verdict}}", data.Verdict+" "+coverage(r),
		"{{data}}", terminal.Inert(string(encoded)),
	).WriteString(out, pageHTML)
	return err
}

func policyHash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func newPageResource(r *findings.Resource) pageResource {
	shown := pageResource{
		Status: r.Status, Name: terminal.Inert(r.Name()), Type: r.Type, Project: r.Place(),
		State: terminal.Inert(r.Holder()), Where: terminal.Inert(whereabouts(r, true)),
		Marks: append(riskMarks(r), resourceMarks(r)...), Risky: len(riskMarks(r)) > 0,
		Steps: withTargetCaveat(r.NextSteps),
	}
	if len(r.Changes) > 0 { // a closed row does not show the changes' own marks
		shown.Marks = slices.Concat(shown.Marks, markOfReplacement(r.Replaces()), marksOfStanding(r.Standing))
	}
	for _, change := range r.Changes {
		beside := append(changeMarks(r, change), markOfPlace(change.Code)...)
		shown.Changes = append(shown.Changes, newPageChange(r, change.Values, beside))
	}
	for _, hidden := range r.Suppressed {
		shown.Changes = append(shown.Changes, newPageChange(r, hidden.Values, markOfSuppression(hidden)))
	}
	for _, line := range remarks(r) {
		shown.Remarks = append(shown.Remarks, terminal.Inert(line.String()))
	}
	return shown
}

func newPageChange(r *findings.Resource, values findings.Values, beside []mark) pageChange {
	before, after := differenceOf(r, values).sides()
	return pageChange{
		Path:   terminal.Inert(values.Path.String()),
		Before: newPageValue(before, values.State), After: newPageValue(after, values.Live),
		Marks: beside,
	}
}

func newPageValue(lines []string, whole value.Value) pageValue {
	var shown pageValue
	for _, line := range lines {
		shown.Lines = append(shown.Lines, terminal.Inert(line))
	}
	if whole.IsSet() && !slices.Equal(lines, spellIfSet(whole)) {
		shown.Whole = terminal.Inert(spell(whole))
	}
	return shown
}
