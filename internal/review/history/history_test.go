package history

import (
	"bytes"
	"errors"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"driftscan/internal/compare/drift"
	"driftscan/internal/review/findings"
)

var start = time.Date(2030, 1, 1, 3, 0, 0, 0, time.UTC)

// record adds a scan that finds changes with these keys, and to which any other entry has the given fate.
func record(h *History, days int, others Fate, keys ...string) *findings.Report {
	report := &findings.Report{ScannedAt: start.AddDate(0, 0, days)}
	for _, key := range keys {
		finding := findings.Resource{Status: drift.Changed, ID: key, Tracking: findings.Tracking{ShortKey: key}}
		report.Resources = append(report.Resources, finding)
	}
	h.Record(report, func(string, *Entry) Fate { return others })
	return report
}

func TestAFindingThatComesBackIsNew(t *testing.T) {
	h := new(History)
	record(h, 0, Gone, "stays", "goes")
	record(h, 1, Gone, "stays")
	third := record(h, 2, Gone, "stays", "goes")
	stays, back := third.Resources[0], third.Resources[1]
	if stays.IsNew || stays.Age != 2*day || !back.IsNew || back.FirstSeen != third.ScannedAt {
		t.Errorf("got %+v and %+v", stays.Tracking, back.Tracking)
	}
	if want := (findings.Day{Date: "2030-01-02", Open: 1, Resolved: 1}); third.Trend[1] != want {
		t.Errorf("the trend is %+v", third.Trend)
	}
}

func TestARunThatBeganEarlierUndoesNothing(t *testing.T) {
	h := new(History)
	record(h, 0, Gone, "mended")
	record(h, 2, Gone, "fresh")
	slow := record(h, 1, Gone, "mended")
	if len(slow.Resolved) > 0 || h.Entries["mended"].Resolved.IsZero() {
		t.Errorf("it resolved %v, and left %+v", slow.Resolved, h.Entries["mended"])
	}
}

func TestItStaysSmall(t *testing.T) {
	for fate, most := range map[Fate]int{Gone: 9, Unread: 181} {
		h := new(History)
		for night := range 400 {
			record(h, night, fate, strconv.Itoa(night))
		}
		if len(h.Entries) != most || len(h.Trend) != mostDays {
			t.Errorf("it has %d entries and %d days", len(h.Entries), len(h.Trend))
		}
	}
}

func TestRunsAtOnceLoseNothing(t *testing.T) {
	const runs = 8
	path := filepath.Join(t.TempDir(), "history.json")
	var all sync.WaitGroup
	for run := range runs {
		all.Go(func() {
			add := func(h *History) { record(h, 0, Unread, strconv.Itoa(run)) }
			if err := Update(t.Context(), path, add); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if h, err := load(path); err != nil || len(h.Entries) != runs {
		t.Errorf("got %+v, %v", h, err)
	}
}

func TestAnAlteredHistoryIsRefused(t *testing.T) {
	for _, content := range []string{
		`{"driftscan_history": 1, "findings": {"a": {"status": "CHANGED", "first_seen": "2026-01-02T03:04:05Z"}}}`,
		`{"driftscan_history": 1, "trend": [{"date": "01/02/2026"}]}`,
	} {
		if _, err := parse([]byte(content)); !errors.Is(err, errNoHistory) {
			t.Errorf("%s gave %v", content, err)
		}
	}
}

// What is taken for a history takes a scan, and is one afterwards.
func FuzzHistory(f *testing.F) {
	seed, content := &History{Version: version}, new(bytes.Buffer)
	record(seed, 0, Gone, "a", "b")
	_ = seed.write(content)
	f.Add(content.Bytes())
	f.Add([]byte(`{"driftscan_history": 1, "findings": {"a": null}}`))
	f.Fuzz(func(t *testing.T, content []byte) {
		h, err := parse(content)
		if err != nil {
			return
		}
		record(h, 1, Gone, "a")
		var written bytes.Buffer
		if err := h.write(&written); err != nil {
			t.Fatal(err)
		}
		if again, err := parse(written.Bytes()); err != nil || again.Entries["a"] == nil {
			t.Errorf("%v in %s", err, &written)
		}
	})
}
