package report

import (
	"bufio"
	"cmp"
	"encoding/xml"
	"strings"

	"driftscan/internal/base/terminal"
	"driftscan/internal/compare/drift"
	"driftscan/internal/review/findings"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
	Out   string      `xml:"system-out,omitempty"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Failure *junitOutcome `xml:"failure"`
	Error   *junitOutcome `xml:"error"`
	Skipped *junitOutcome `xml:"skipped"`
	Out     string        `xml:"system-out,omitempty"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// writeJUnit makes a suite of each project and a case of each resource, and one more case of each error.
func writeJUnit(out *bufio.Writer, r *findings.Report, _ Options) error {
	all, byName := junitSuites{Name: "driftscan"}, map[string]*junitSuite{}
	about := strings.TrimSpace(origin(r) + " " + coverage(r))
	add := func(name string, c junitCase) {
		name = terminal.Inert(cmp.Or(name, "scan"))
		if byName[name] == nil {
			byName[name] = &junitSuite{Name: name, Out: terminal.Inert(about)}
			all.Suites = append(all.Suites, byName[name])
		}
		byName[name].Cases = append(byName[name].Cases, c)
		byName[name].count(c)
		all.count(c)
	}
	for _, resource := range everyResource(r) {
		add(resource.Place(), newJUnitCase(resource))
	}
	for _, e := range r.Errors {
		message := terminal.Inert(e.Message)
		add(e.Project, junitCase{Class: "scan", Name: message, Error: &junitOutcome{Message: message}})
	}
	for _, entry := range r.Unchecked[:r.Summary.FailingUnchecked] {
		message := terminal.Inert(uncheckedLine(r, entry))
		add("", junitCase{Class: "unchecked", Name: message, Failure: &junitOutcome{Message: message}})
	}
	_, _ = out.WriteString(xml.Header)
	encoder := xml.NewEncoder(out)
	encoder.Indent("", "  ")
	return cmp.Or(encoder.Encode(all), out.WriteByte('\n'))
}

func (counts *junitCounts) count(c junitCase) {
	counts.Tests++
	switch {
	case c.Failure != nil:
		counts.Failures++
	case c.Error != nil:
		counts.Errors++
	case c.Skipped != nil:
		counts.Skipped++
	}
}

func newJUnitCase(r *findings.Resource) junitCase {
	// Several states may have one address, so the id is part of the name.
	c := junitCase{Class: r.Type, Name: terminal.Inert(strings.TrimSpace(r.Address + " " + r.ID))}
	if r.Status == diverged { // the resource may have a case for its changes too
		c.Name += " (code of " + terminal.Inert(r.State) + ")"
	}
	place := r.Code
	if len(r.Changes) > 0 {
		place = cmp.Or(r.Changes[0].Origin, place)
	}
	if place != nil {
		c.File = terminal.Inert(place.File)
	}
	// Some dashboards show only the text, and others only the message.
	message := withMarks(string(r.Status)+": "+cmp.Or(r.Reason, meaning(r)), riskMarks(r), resourceMarks(r))
	lines := []string{message}
	for _, change := range r.Changes {
		lines = append(lines, changeSentence(r, change))
	}
	outcome := &junitOutcome{
		Message: terminal.Inert(message),
		Text:    inertLinesOf(append(lines, details(r)...)),
	}
	switch {
	case r.Failing:
		c.Failure = outcome
	case r.Status == drift.Unknown:
		c.Error = outcome
	case r.Status != drift.InSync:
		c.Skipped = outcome
	case len(r.Notes) > 0:
		c.Out = outcome.Text
	}
	return c
}
