package pluginscan_test

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/ignore"
	"driftscan/internal/live/pluginscan"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/testing/plugintest"
	"driftscan/internal/types/services"
)

func TestMain(m *testing.M) {
	if os.Getenv(plugintest.FolderVariable) != "" {
		plugintest.Serve()
		return
	}
	m.Run()
}

const state = `{"version": 4, "resources": [{"mode": "managed", "type": "google_widget", "name": "w",
	"provider": "provider[\"registry.terraform.io/hashicorp/google\"]", "instances": [{"schema_version": 1,
	"attributes": {"id": "w", "name": "w", "project": "p", "tier": "GOLD", "disk": "ssd", "token": "hunter2"}}]}]}`

// judge returns the verdict on one widget, given the fake provider's cloud.
func judge(t *testing.T, cloud string) pluginscan.Verdict {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "live.json"), []byte(cloud), 0o600); err != nil {
		t.Fatal(err)
	}
	types := services.All().WithUndefined(func(string) bool { return true })
	parsed, err := tfstate.Parse(types, "state", strings.NewReader(state))
	if err != nil {
		t.Fatal(err)
	}
	targets := []pluginscan.Target{{Instance: parsed.Instances[0], Folder: folder}}
	scanner := pluginscan.New(t.Context(), pluginscan.Options{
		Source: os.Args[0], Env: []string{plugintest.FolderVariable + "=" + folder}, Log: slog.New(slog.DiscardHandler),
	}, targets)
	defer scanner.Close()
	return scanner.Judge(t.Context(), targets, drift.Options{Ignore: new(ignore.Rules), Explain: true})[0]
}

func TestAFailedReadIsNoVerdict(t *testing.T) {
	for fault, reason := range map[string]string{
		"hidden":   "answered with 403",
		"proxied":  "not the API's",
		"gateway":  "not the API's",
		"nameless": "not the API's",
		"flaky":    "scan again",
		"leaky":    "cannot read with (sensitive)",
	} {
		got := judge(t, fmt.Sprintf(`{"w": %q}`, fault))
		if got.Status != drift.Unknown || got.Err == nil || !strings.Contains(got.Reason, reason) {
			t.Errorf("%s: %s (%s), want unknown (%s)", fault, got.Status, got.Reason, reason)
		}
	}
}

func TestOnlyWhatThePlanWouldUndoIsDrift(t *testing.T) {
	for cloud, want := range map[string]string{
		`{}`:                             "missing",
		`{"w": {}}`:                      "in_sync",
		`{"w": {"address": "10.0.0.1"}}`: "in_sync",
		`{"w": {"tier": "gold"}}`:        "in_sync not-planned-by-provider",
		`{"w": {"tier": "IRON"}}`:        "changed tier",
		`{"w": "cleared"}`:               "changed tier",
		`{"w": {"disk": "hdd"}}`:         "changed disk replaces",
		`{"w": {"tier": "UNPLANNABLE"}}`: "unknown",
	} {
		verdict := judge(t, cloud)
		got := string(verdict.Status)
		for _, change := range verdict.Changes {
			got += " " + change.Path.String()
			if change.ForcesReplacement {
				got += " replaces"
			}
		}
		for _, hidden := range verdict.Suppressed {
			got += " " + hidden.Rule
		}
		if got != want {
			t.Errorf("%s: got %q (%s), want %q", cloud, got, verdict.Reason, want)
		}
	}
}
