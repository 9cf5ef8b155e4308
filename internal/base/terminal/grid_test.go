package terminal

import (
	"slices"
	"testing"
)

func TestAGridAlignsWideAndOutsideText(t *testing.T) {
	got := Grid([][]string{{"NAME", "N"}, {"日本語", "10"}, {"a\nb", "2"}})
	want := []string{"NAME    N", "日本語  10", `a\nb    2`}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
