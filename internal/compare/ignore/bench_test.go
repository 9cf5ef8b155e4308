package ignore

import (
	"fmt"
	"testing"
	"time"

	"driftscan/internal/base/value"
)

func BenchmarkALabelRuleForEachResource(b *testing.B) {
	for _, count := range []int{1000, 10000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				var rules Rules
				for i := range count {
					labels := map[string]string{"env": "dev", "team": fmt.Sprint("team-", i)}
					rules.Add(Rule{Pattern: "*", Labels: labels, Origin: "f"}, time.Time{})
				}
				for i := range count {
					labels := value.MustParse(fmt.Sprintf(`{"env": "dev", "team": "team-%d"}`, i))
					if rules.Match(Subject{Type: "google_x", ID: "id", Labels: labels}, nil) == "" {
						b.Fatal("no match for", labels)
					}
				}
			}
		})
	}
}

func BenchmarkAGlobForEachResource(b *testing.B) {
	for _, count := range []int{1000, 10000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				var rules Rules
				for i := range count {
					rules.Add(Rule{Pattern: fmt.Sprintf("*/p-%d/*/web-%d.*", i%100, i/100), Origin: "f"}, time.Time{})
				}
				for i := range count {
					id := fmt.Sprintf("projects/p-%d/x/web-%d", i%100, i/100)
					if rules.Match(Subject{Type: "google_x", ID: id}, value.Path{{Name: "size"}}) == "" {
						b.Fatal("no match for", id)
					}
				}
			}
		})
	}
}
