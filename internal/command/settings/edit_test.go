package settings

import (
	"strings"
	"testing"
	"time"
)

var sample = Acceptance{
	Key: "12e4", Resource: "a.b", Reason: "OPS-1: soon", Fingerprint: "f1 f2",
	Until: time.Date(2030, 1, 31, 23, 0, 0, 0, time.FixedZone("west", -8*3600)),
}

const sampleEntry = `  - key: "12e4"
    resource: a.b
    reason: 'OPS-1: soon'
    until: 2030-01-31
    fingerprint: f1 f2
`

const otherEntry = "  - key: k # mine\n    fingerprint: f\n    until: 2030-01-01\n    reason: |\n      a\n\n      b\n"

// In these, "@" stands for the entry.
var layouts = []struct{ before, after string }{
	{"", "accepted:\n@"},
	{"# Ours.\nall:   true", "# Ours.\nall:   true\naccepted:\n@"},
	{"accepted: [] # none\nall: true\n", "accepted: # none\n@all: true\n"},
	{"accepted:\nall: true\n", "accepted:\n@all: true\n"},
	{"accepted:\n" + otherEntry + "\n# Next.\nall: true\n", "accepted:\n" + otherEntry + "@\n# Next.\nall: true\n"},
	{"accepted:\n" + strings.Replace(sampleEntry, "soon", "old", 1) + otherEntry, "accepted:\n@" + otherEntry},
}

func TestAcceptingKeepsEveryOtherLine(t *testing.T) {
	for _, layout := range layouts {
		for _, ending := range []string{"\n", "\r\n"} {
			before := strings.ReplaceAll(layout.before, "\n", ending)
			want := strings.Replace(layout.after, "@", sampleEntry, 1)
			if strings.Contains(before, "\r") {
				want = strings.ReplaceAll(want, "\n", ending)
			}
			if got, err := withAcceptance(DefaultFile, before, sample); got != want || err != nil {
				t.Errorf("%q became %q, %v; want %q", before, got, err, want)
			}
		}
	}
}

func TestALayoutThatCannotBeAddedToIsRefused(t *testing.T) {
	_, err := withAcceptance(DefaultFile, "{all: true}\n", sample)
	if err == nil || !strings.Contains(err.Error(), "fingerprint: f1 f2") {
		t.Errorf("want an error with the entry to paste, got %v", err)
	}
}

// A file is refused by name, or has the acceptance once more and is not changed by the same again.
func FuzzAccept(f *testing.F) {
	for _, layout := range layouts {
		f.Add(layout.before, "a\nb: #c")
	}
	f.Fuzz(func(t *testing.T, before, reason string) {
		a := sample
		a.Reason = reason
		after, err := withAcceptance(DefaultFile, before, a)
		if err != nil {
			if !strings.Contains(err.Error(), DefaultFile) {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		if loaded, err := parse(DefaultFile, []byte(after)); err != nil || len(loaded.Accepted) == 0 {
			t.Errorf("%q has no acceptance: %v", after, err)
		}
		if again, err := withAcceptance(DefaultFile, after, a); err == nil && again != after {
			t.Errorf("%q became %q", after, again)
		}
	})
}
