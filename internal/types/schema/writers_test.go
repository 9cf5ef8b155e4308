package schema

import (
	"slices"
	"testing"

	"driftscan/internal/base/value"
)

const pool = "google_container_node_pool"

// stored returns what a release writes of a resource that has one item in every block.
func stored(block *Field) value.Value {
	var members []value.Member
	for _, field := range block.Fields {
		member := value.Member{Name: field.Name, Value: value.NewNull()}
		if field.IsBlock() {
			member.Value = value.NewList(stored(field))
		}
		members = append(members, member)
	}
	return value.NewObject(members...)
}

func TestWritersOfAState(t *testing.T) {
	of := func(release string) *Field { return providerOf(release).Schema(pool) }
	v4, v5, v6, v7 := of("4.84.0"), of("5.42.0"), of("6.49.2"), of("7.33.0")
	latest := of(Latest)
	for name, test := range map[string]struct {
		state    value.Value
		want     Writers
		replaces bool // to change the machine type
	}{
		"4":           {stored(v4), Writers{v4}, true},
		"5":           {stored(v5), Writers{v5}, false},
		"6":           {stored(v6), Writers{v6}, false},
		"7":           {stored(v7), Writers{v7}, false},
		"before 4":    {stored(v4).Without("placement_policy"), Writers{v4}, true},
		"early 5":     {stored(v4).With("node_config.effective_taints", value.NewList()), Writers{v5, v4}, true},
		"late 5":      {stored(v5).Without("queued_provisioning"), Writers{v5, v4}, true},
		"cut down":    {value.MustParse(`{"name": "a"}`), Writers{latest}, false},
		"latest":      {stored(latest), Writers{latest}, false},
		"late 7":      {stored(v7).With("ignore_node_count_changes", value.NewNull()), Writers{latest, v7}, false},
		"after 7":     {stored(latest).With("not_yet_invented", value.NewNull()), Writers{latest}, false},
		"5, by show":  {stored(v5).Without("name_prefix"), Writers{v5}, false},
		"4, its beta": {stored(v4).With("node_config.sandbox_config", value.NewList()), Writers{v4}, true},
	} {
		got := WritersOf(pool, test.state)
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %d writers, not the %d wanted", name, len(got), len(test.want))
		}
		replaces := func(root *Field) bool { return root.Find("node_config.machine_type").ForceNew }
		if slices.ContainsFunc(got, replaces) != test.replaces {
			t.Errorf("%s: want replacement to be %t", name, test.replaces)
		}
	}
	if WritersOf("google_nothing", stored(v7)) != nil {
		t.Error("a type that no release has must have no writers")
	}
}
