package terminal

import (
	"strings"
	"testing"
)

func TestSomeOfCountsTheNamesThatItLeavesOut(t *testing.T) {
	for letters, want := range map[string]string{
		"ab":             "a, b",
		"abcdefghijkl":   "a, b, c, d, e, f, g, h, i, j, k, l",
		"abcdefghijklmn": "a, b, c, d, e, f, g, h, i, j, k, l and 2 more",
	} {
		if got := SomeOf(strings.Split(letters, "")); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
