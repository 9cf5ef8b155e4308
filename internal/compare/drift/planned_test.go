package drift_test

import (
	"errors"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/compare/drift"
)

func TestPathsMayOverlapWhateverTheirPositions(t *testing.T) {
	for _, test := range []struct {
		a, b string
		want bool
	}{
		{`rule[0].port`, `rule[2].port`, true},
		{`rule["a"].port`, `rule["b"].port`, true}, // the key itself may have been edited
		{`rule["a"]`, `rule["b"].port`, true},
		{`labels`, `labels["a"]`, true},
		{`labels["a"]`, `labels["b"]`, false},
		{`rule[0].port`, `rule[0].host`, false},
	} {
		var a, b value.Path
		if err := errors.Join(a.UnmarshalText([]byte(test.a)), b.UnmarshalText([]byte(test.b))); err != nil {
			t.Fatal(err)
		}
		if drift.MayOverlap(a, b) != test.want || drift.MayOverlap(b, a) != test.want {
			t.Errorf("%s and %s: want %t in both orders", a, b, test.want)
		}
	}
}
