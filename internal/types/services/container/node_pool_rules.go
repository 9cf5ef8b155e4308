package container

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
)

var poolRules = []normalize.Rule{
	{
		Name:  "automatic-upgrade",
		Why:   "GKE upgrades a pool that has auto-upgrade on.",
		Paths: []string{"version"},
		Hides: upgradedByGKE,
		Note:  upgradeNote,
		Examples: []normalize.Example{{
			State:       `"1.9.1-gke.5"`,
			Hidden:      `"1.10.0-gke.1"`,
			Drift:       `"1.9.1-gke.4"`,
			Around:      normalize.Settings{"management.auto_upgrade": `true`},
			DriftAround: normalize.Settings{"management.auto_upgrade": `false`},
		}},
	},
	{
		Name:  "autoscaled-size",
		Why:   "The autoscaler sets the size, and a pool that has just left autoscaling keeps the one it had.",
		Paths: []string{"node_count"},
		Hides: func(d normalize.Difference) bool {
			return d.Resource.Either(func(pool, _ value.Value) bool { return !pool.Get("autoscaling").IsEmpty() })
		},
		Examples: []normalize.Example{{
			State:       `1`,
			Hidden:      `5`,
			Around:      normalize.Settings{"autoscaling.max_node_count": `9`},
			DriftAround: normalize.Settings{"autoscaling": `[]`},
		}},
	},
	{
		Name:  "rewritten-by-a-resize",
		Why:   "A resize can rewrite the initial size.",
		Paths: []string{"initial_node_count"},
		Hides: normalize.Always,
		Note: func(d normalize.Difference) string {
			return fmt.Sprintf("initial_node_count moved from %.0f to %.0f, as a resize can make it: "+
				"if the code sets it, a plan would replace the pool", d.Want.Float(), d.Got.Float())
		},
		Examples: []normalize.Example{{State: `1`, Hidden: `5`}},
	},
	rangeBySize("network_config.pod_ipv4_cidr_block"),
	normalize.DurationRule(
		"upgrade_settings.blue_green_settings.node_pool_soak_duration",
		"upgrade_settings.blue_green_settings.standard_rollout_policy.batch_soak_duration",
		"node_drain_config.grace_termination_duration", "node_drain_config.pdb_timeout_duration",
	),
}

func rangeBySize(paths ...string) normalize.Rule {
	return normalize.Rule{
		Name:  "range-by-size",
		Why:   "Code may give only the size of a range, and GKE then picks one.",
		Paths: paths,
		Hides: func(d normalize.Difference) bool {
			return d.Either(func(size, cidr value.Value) bool {
				return strings.HasPrefix(size.Text(), "/") && strings.HasSuffix(cidr.Text(), size.Text())
			})
		},
		Examples: []normalize.Example{{State: `"/14"`, Hidden: `"10.0.0.0/14"`, Drift: `"10.0.0.0/15"`}},
	}
}

func upgradedByGKE(d normalize.Difference) bool {
	management := d.Resource.Got.Get("management")
	if management.Kind() == value.Unknown {
		management = d.Resource.Want.Get("management")
	}
	return management.At("auto_upgrade").True() && movedForward(d.Pair)
}

func upgradeNote(d normalize.Difference) string {
	if !movedForward(d.Pair) {
		return ""
	}
	return fmt.Sprintf("GKE upgraded %s from %s to %s", d.Path, d.Want.Text(), d.Got.Text())
}

var digits = regexp.MustCompile(`\d{1,9}`)

// movedForward compares versions such as 1.33.5-gke.1080000 number by number.
func movedForward(p normalize.Pair) bool {
	numbers := func(version value.Value) []int {
		var parts []int
		for _, part := range digits.FindAllString(version.Text(), -1) {
			n, _ := strconv.Atoi(part)
			parts = append(parts, n)
		}
		return parts
	}
	return slices.Compare(numbers(p.Want), numbers(p.Got)) < 0
}
