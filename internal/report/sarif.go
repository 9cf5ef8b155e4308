package report

import (
	"bufio"
	"cmp"
	"net/url"
	"slices"
	"strings"

	"driftscan/internal/compare/drift"
	"driftscan/internal/review/findings"
)

// The parts of SARIF 2.1.0 that we fill in.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name    string      `json:"name"`
				Version string      `json:"version,omitempty"`
				Rules   []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
	}
	sarifRule struct {
		ID               string          `json:"id"`
		Name             string          `json:"name"`
		ShortDescription sarifText       `json:"shortDescription"`
		Properties       sarifProperties `json:"properties,omitzero"`
	}
	sarifProperties struct {
		Risk             string   `json:"risk,omitempty"`
		SecuritySeverity string   `json:"security-severity,omitempty"`
		Tags             []string `json:"tags,omitempty"`
	}
	sarifInvocation struct {
		ExecutionSuccessful bool                `json:"executionSuccessful"`
		Notifications       []sarifNotification `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotification struct {
		Level   sarifLevel `json:"level"`
		Message sarifText  `json:"message"`
	}
	sarifResult struct {
		RuleID        string            `json:"ruleId"`
		Level         sarifLevel        `json:"level"`
		Message       sarifText         `json:"message"`
		Locations     []sarifLocation   `json:"locations"`
		Fingerprints  map[string]string `json:"partialFingerprints"`
		BaselineState string            `json:"baselineState,omitempty"`
		Properties    sarifProperties   `json:"properties,omitzero"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
		Logical []sarifLogicalLocation `json:"logicalLocations"`
	}
	sarifLogicalLocation struct {
		Name string `json:"fullyQualifiedName"`
		Kind string `json:"kind"`
	}
)

type sarifLevel string

const (
	sarifError   sarifLevel = "error"
	sarifWarning sarifLevel = "warning"
	sarifNote    sarifLevel = "note"
)

var sarifBaselineStates = map[findings.Novelty]string{
	findings.Known: "unchanged", findings.New: "new", findings.Altered: "updated",
}

const sharedRule = "shared"

// riskSeverity is "high" to GitHub.
const riskSeverity = "8.0"

// riskRule has a second result for each risk, since GitHub takes a severity only from a rule.
// The first result keeps the rule of its status, by which programs select it.
var riskRule = sarifRule{
	ID: "risk", Name: "RiskyResource", ShortDescription: sarifText{riskyHeading.Title + ": " + riskyHeading.Meaning},
	Properties: sarifProperties{SecuritySeverity: riskSeverity, Tags: []string{"security"}},
}

// sarifFinding is what one result is about: a resource, or one of its changes.
type sarifFinding struct {
	findings.Standing
	path, sentence, risk string
}

func sarifFindings(r *findings.Resource) []sarifFinding {
	if len(r.Changes) == 0 {
		return []sarifFinding{{r.Standing, "", withMarks(meaning(r), riskMarks(r), resourceMarks(r)), r.Risk}}
	}
	var all []sarifFinding
	for _, change := range r.Changes {
		all = append(all, sarifFinding{change.Standing, change.Path.String(), changeSentence(r, change), change.Risk})
	}
	return all
}

func newSARIFInvocation(r *findings.Report) sarifInvocation {
	invocation := sarifInvocation{ExecutionSuccessful: r.Complete}
	notify := func(level sarifLevel, texts ...string) {
		for _, text := range texts {
			invocation.Notifications = append(invocation.Notifications, sarifNotification{level, sarifMessage(text)})
		}
	}
	notify(sarifError, errorMessages(r)...)
	notify(sarifError, failingUnchecked(r)...)
	notify(sarifWarning, r.Warnings...)
	notify(sarifNote, strings.TrimSpace(origin(r)+" "+coverage(r)))
	return invocation
}

// writeSARIF makes a result of each changed or diverged attribute, and of each other resource to look at.
// Unknown ones are results too, so that a failed read does not look like a mended finding.
func writeSARIF(out *bufio.Writer, r *findings.Report, options Options) error {
	run := sarifRun{Invocations: []sarifInvocation{newSARIFInvocation(r)}}
	driver := &run.Tool.Driver
	driver.Name, driver.Version = "driftscan", options.Version
	for _, h := range append(slices.Clone(statusHeadings), sharedHeading) {
		driver.Rules = append(driver.Rules, sarifRule{
			ID: strings.ToLower(h.Title), Name: h.Title + "Resource",
			ShortDescription: sarifText{h.Title + ": " + h.Meaning},
		})
	}
	driver.Rules = append(driver.Rules, riskRule)
	var others []sarifResult
	for _, resource := range everyResource(r) {
		if resource.Tier() == findings.TierQuiet {
			continue
		}
		for _, finding := range sarifFindings(resource) {
			if finding.risk != "" && !finding.Excused() && !resource.IsAccepted() {
				run.Results = append(run.Results, newSARIFResult(r, riskRule.ID, resource, finding))
			}
			if resource.Status != drift.Ignored && resource.Status != drift.InSync {
				others = append(others, newSARIFResult(r, string(resource.Status), resource, finding))
			}
		}
		if failsForBeingShared(resource) {
			finding := sarifFinding{Standing: findings.Standing{Code: resource.Code}, sentence: sharedHeading.Meaning}
			others = append(others, newSARIFResult(r, sharedRule, resource, finding))
		}
	}
	run.Results = append(run.Results, others...)
	return encodeJSON(out, sarifLog{
		Schema:  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		Version: "2.1.0", Runs: []sarifRun{run},
	})
}

// failsForBeingShared reports whether nothing else about a resource would fail the run.
func failsForBeingShared(r *findings.Resource) bool {
	passesOtherwise := r.Status == drift.InSync || r.Excused()
	return r.Shared && r.Failing && passesOtherwise
}

func newSARIFResult(report *findings.Report, rule string, r *findings.Resource, finding sarifFinding) sarifResult {
	key := r.Key()
	if rule == sharedRule { // several states have it
		key.Managed = r.Managed()
	}
	fingerprint := key.Fingerprint(rule, finding.path)
	result := sarifResult{
		RuleID: rule, Level: sarifLevelOf(r, finding), BaselineState: sarifBaselineStates[finding.Baseline],
		Message: sarifMessage(append([]string{r.Name() + ": " + finding.sentence + "."}, details(r)...)...),
		Fingerprints: map[string]string{
			"driftscan/v1": fingerprint,
			// GitHub reads no other. Left to itself it hashes the line, which many results share.
			"primaryLocationLineHash": fingerprint[:16] + ":1",
		},
	}
	result.Properties.Risk = finding.risk
	if finding.risk != "" {
		result.Properties.SecuritySeverity = riskSeverity
	}
	place := findings.CodePlace{File: cmp.Or(r.State, cmp.Or(report.States...), "terraform.tfstate"), Line: 1}
	if finding.Code != nil {
		place = *finding.Code
	}
	location := sarifLocation{Logical: []sarifLogicalLocation{{r.Name(), "resource"}}}
	// Code scanning refuses any scheme but the checkout's, so gs://b/x becomes gs/b/x.
	location.Physical.Artifact.URI = (&url.URL{Path: strings.Replace(place.File, "://", "/", 1)}).String()
	location.Physical.Region.StartLine = place.Line
	result.Locations = []sarifLocation{location}
	return result
}

func sarifLevelOf(r *findings.Resource, finding sarifFinding) sarifLevel {
	switch {
	case r.Status == drift.Unknown:
		return sarifWarning
	case finding.Excused(), r.IsAccepted():
		return sarifNote
	case r.Failing:
		return sarifError
	case finding.risk != "":
		return sarifWarning
	default:
		return sarifNote
	}
}

// In a message, brackets make links and braces placeholders. Some viewers also take it for Markdown.
var sarifEscaper = strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}", "<", `\<`)

func sarifMessage(lines ...string) sarifText {
	return sarifText{sarifEscaper.Replace(inertLinesOf(lines))}
}
