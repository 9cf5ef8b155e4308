package report

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"net/url"
	"strings"

	"driftscan/internal/drift"
	"driftscan/internal/findings"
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
		ID               string    `json:"id"`
		Name             string    `json:"name"`
		ShortDescription sarifText `json:"shortDescription"`
	}
	sarifInvocation struct {
		ExecutionSuccessful bool                `json:"executionSuccessful"`
		Notifications       []sarifNotification `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotification struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifResult struct {
		RuleID        string            `json:"ruleId"`
		Level         string            `json:"level"`
		Message       sarifText         `json:"message"`
		Locations     []sarifLocation   `json:"locations"`
		Fingerprints  map[string]string `json:"partialFingerprints"`
		BaselineState string            `json:"baselineState,omitempty"`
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

var sarifBaselineStates = map[findings.Novelty]string{findings.Known: "unchanged", findings.New: "new", findings.Altered: "updated"}

// writeSARIF makes a result of each changed attribute, and of each other resource to look at.
// Unknown ones are results too, so that a failed read does not look like a mended finding.
func writeSARIF(out *bufio.Writer, r *findings.Report, options Options) error {
	run := sarifRun{Invocations: []sarifInvocation{{ExecutionSuccessful: r.Complete}}}
	run.Tool.Driver.Name, run.Tool.Driver.Version = "driftscan", options.Version
	for _, notice := range []list{{"error", errorMessages(r)}, {"warning", r.Warnings}, {"note", []string{strings.TrimSpace(origin(r) + " " + unchecked(r))}}} {
		for _, text := range notice.Items {
			run.Invocations[0].Notifications = append(run.Invocations[0].Notifications, sarifNotification{notice.Title, sarifMessage(text)})
		}
	}
	for _, s := range sections {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{string(s.Status), s.Title + "Resource", sarifText{s.Title + ": " + s.Meaning}})
		for _, resource := range r.With(s.Status) {
			for _, change := range resource.Changes {
				run.Results = append(run.Results, newSARIFResult(r, resource, change.Standing, change.Path.String(), changeSentence(change)))
			}
			if s.Status != drift.Changed {
				run.Results = append(run.Results, newSARIFResult(r, resource, resource.Standing, "", withMarks(s.Meaning, resourceMarks(resource))))
			}
		}
	}
	return encodeJSON(out, sarifLog{
		Schema:  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		Version: "2.1.0", Runs: []sarifRun{run},
	})
}

func newSARIFResult(report *findings.Report, r *findings.Resource, standing findings.Standing, path, sentence string) sarifResult {
	// The fingerprint has no value in it, and survives a move of the code or of the address.
	sum := sha256.Sum256([]byte(strings.Join([]string{string(r.Status), r.Type, r.ID, path}, "\n")))
	result := sarifResult{
		RuleID: string(r.Status), Level: "note", BaselineState: sarifBaselineStates[standing.Baseline],
		Message: sarifMessage(append([]string{r.Name() + ": " + sentence + "."}, details(r)...)...),
		Fingerprints: map[string]string{
			"driftscan/v1": hex.EncodeToString(sum[:16]),
			// GitHub reads no other. Left to itself it hashes the line, which many results share.
			"primaryLocationLineHash": hex.EncodeToString(sum[:8]) + ":1",
		},
	}
	if r.Status == drift.Unknown {
		result.Level = "warning"
	} else if r.Failing && !standing.Excused() {
		result.Level = "error"
	}
	place := findings.CodePlace{File: cmp.Or(r.State, cmp.Or(report.States...), "terraform.tfstate"), Line: 1}
	if standing.Code != nil {
		place = *standing.Code
	}
	location := sarifLocation{Logical: []sarifLogicalLocation{{r.Name(), "resource"}}}
	// Code scanning refuses any scheme but the checkout's, so gs://b/x becomes gs/b/x.
	location.Physical.Artifact.URI = (&url.URL{Path: strings.Replace(place.File, "://", "/", 1)}).String()
	location.Physical.Region.StartLine = place.Line
	result.Locations = []sarifLocation{location}
	return result
}

// In a message, brackets make links and braces placeholders. Some viewers also take it for Markdown.
var sarifEscaper = strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}", "<", `\<`)

func sarifMessage(lines ...string) sarifText {
	return sarifText{sarifEscaper.Replace(inertLinesOf(lines))}
}
