package report

import (
	"bufio"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"driftscan/internal/drift"
	"driftscan/internal/findings"
	"driftscan/internal/terminal"
)

var (
	//go:embed page/page.html
	pageHTML string
	//go:embed page/page.css
	pageCSS string
	//go:embed page/page.js
	pageJS string
)

// pageData is the report, already worded. The page's script puts it in the document as text only.
type pageData struct {
	Verdict, Unchecked, Origin, Version string
	Complete                            bool
	Failing, Diverged                   int
	Errors                              []string
	Risks                               list
	Lists                               []list
	ProjectHeader                       []string
	Projects                            [][]string
	Resources                           []pageResource
	// Patch has a title, a caveat and the patch itself.
	Patch []string `json:",omitempty"`
}

type pageResource struct {
	Status                     drift.Status
	Name, Type, Project, Where string
	Marks                      []mark          `json:",omitempty"`
	Risky                      bool            `json:",omitzero"`
	Changes                    []pageChange    `json:",omitempty"`
	Remarks                    []string        `json:",omitempty"`
	Steps                      []findings.Step `json:",omitempty"`
}

type pageChange struct {
	Path, State, Live string
	Marks             []mark `json:",omitempty"`
}

func writeHTML(out *bufio.Writer, r *findings.Report, options Options) error {
	data := pageData{
		Verdict: verdict(r), Unchecked: unchecked(r), Origin: origin(r), Version: options.Version, Complete: r.Complete,
		Failing: r.Summary.Failing, Errors: errorMessages(r), Lists: closingLists(r), ProjectHeader: projectHeader,
		Risks: riskList(r), Diverged: r.Summary.Diverged,
	}
	if r.Patch != "" {
		data.Patch = []string{patchTitle, patchCaveat, shownPatch(r)}
	}
	for _, undo := range r.Undo {
		lines := []string{undo.Text, terminal.Inert(undo.Command), targetCaveat}
		data.Lists = append(data.Lists, list{"Undo in " + terminal.Inert(undo.State), lines})
	}
	if len(r.Warnings) > 0 {
		data.Lists = append(data.Lists, list{"Warnings", r.Warnings})
	}
	for _, p := range r.Projects {
		data.Projects = append(data.Projects, projectRow(p))
	}
	for _, resource := range everyResource(r) {
		data.Resources = append(data.Resources, newPageResource(resource))
	}
	encoded, err := json.Marshal(data, jsontext.EscapeForHTML(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	// Browsers hash a script with plain line ends, whatever a checkout has made of them.
	style, script := strings.ReplaceAll(pageCSS, "\r", ""), strings.ReplaceAll(pageJS, "\r", "")
	_, err = strings.NewReplacer(
		"{{policy}}", "default-src 'none'; style-src "+policyHash(style)+"; script-src "+policyHash(script),
		"{{style}}", style, "{{script}}", script, "{{verdict}}", data.Verdict+" "+data.Unchecked,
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
		Status: r.Status, Name: terminal.Inert(r.Name()), Type: r.Type, Project: r.Project,
		Where: terminal.Inert(whereabouts(r)),
		Marks: append(riskMarks(risksOf(r)...), marks(r.Standing, r.Replaces())...), Risky: hasRisk(r),
		Steps: r.NextSteps,
	}
	if needsTargetCaveat(r.NextSteps) {
		shown.Steps = append(slices.Clip(r.NextSteps), findings.Step{Text: targetCaveat})
	}
	add := func(values findings.Values, marks []mark) {
		state, live := sides(values)
		shown.Changes = append(shown.Changes,
			pageChange{terminal.Inert(values.Path.String()), terminal.Inert(state), terminal.Inert(live), marks})
	}
	for _, change := range r.Changes {
		words := changeMarks(change)
		if change.Code != nil {
			words = append(words, mark{Text: change.Code.String()})
		}
		add(change.Values, words)
	}
	for _, hidden := range r.Suppressed {
		add(hidden.Values, []mark{{Text: "suppressed by " + hidden.Rule}})
	}
	for _, line := range remarks(r) {
		shown.Remarks = append(shown.Remarks, terminal.Inert(line.String()))
	}
	return shown
}
