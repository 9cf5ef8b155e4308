package main

import (
	"strings"
	"testing"

	"driftscan/internal/base/parallel"
)

func TestAPanicInAnyGoroutineExitsWithOneAndNeverTwo(t *testing.T) {
	var stderr strings.Builder
	code := exitCode(&stderr, func() error {
		parallel.Map([]int{1, 2}, 2, func(int) []int {
			return parallel.Map([]int{0}, 1, func(zero int) int { return 1 / zero })
		})
		return errDrift
	})
	if code != exitFailure || !strings.Contains(stderr.String(), "divide by zero") {
		t.Errorf("exit %d, stderr %q", code, &stderr)
	}
}
