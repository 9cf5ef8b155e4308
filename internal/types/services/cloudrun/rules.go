package cloudrun

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
)

// commonRules takes the path of the template that has the containers.
func commonRules(template string, marks []string) []normalize.Rule {
	limits := template + ".containers.resources.limits"
	return []normalize.Rule{
		normalize.ForeignEntries("annotation", "annotations", "effective_annotations"),
		normalize.DurationRule(template + ".timeout"),
		{
			Name:  "deploy-mark",
			Why:   "Each deploy records the tool that made it. What it changed is a finding of its own.",
			Paths: marks,
			Hides: normalize.Always,
			Note: func(d normalize.Difference) string {
				return fmt.Sprintf("a deploy moved %s from %q to %q", d.Path, d.Want.Text(), d.Got.Text())
			},
			Examples: []normalize.Example{{State: `""`, Hidden: `"gcloud"`}},
		},
		{
			Name:   "stage-of-the-features-in-use",
			Why:    "The API reports the stage of the features in use, which may be later than the one asked for.",
			Paths:  []string{"launch_stage"},
			Hides:  isLaterStage,
			Google: normalize.Moves,
			Examples: []normalize.Example{
				{State: `"BETA"`, Hidden: `"GA"`, Drift: `"ALPHA"`},
				{State: `""`, Hidden: `"GA"`, Drift: `"BETA"`},
			},
		},
		{
			Name:   "default-limit",
			Why:    "Google fills in one CPU and 512 MiB where a limit is left out.",
			Paths:  []string{limits},
			Hides:  isDefaultLimit,
			Google: normalize.FillsIn,
			Examples: []normalize.Example{
				{State: `{}`, Hidden: `{"cpu": "1000m", "memory": "512Mi"}`, Drift: `{"cpu": "2"}`},
			},
		},
		{
			Name:  "cpu-spelling",
			Why:   "A number of CPUs is the same in thousandths.",
			Paths: []string{limits},
			Hides: func(d normalize.Difference) bool {
				return d.Key == "cpu" && milliCPUs(d.Got) > 0 && milliCPUs(d.Want) == milliCPUs(d.Got)
			},
			Google: normalize.Respells,
			Examples: []normalize.Example{
				{State: `{"cpu": "2"}`, Hidden: `{"cpu": "2000m"}`, Drift: `{"cpu": "200m"}`},
			},
		},
	}
}

var serviceRules = []normalize.Rule{
	normalize.FilledInRule(`100`, "template.scaling.max_instance_count", "scaling.max_instance_count"),
	{
		Name:   "no-active-revision",
		Why:    "The API reports no ingress setting while no revision is active.",
		Paths:  []string{"ingress"},
		Hides:  func(d normalize.Difference) bool { return d.Got.Text() == "INGRESS_TRAFFIC_UNSPECIFIED" },
		Google: normalize.Moves,
		Examples: []normalize.Example{
			{State: `"INGRESS_TRAFFIC_NONE"`, Hidden: `"INGRESS_TRAFFIC_UNSPECIFIED"`, Drift: `"INGRESS_TRAFFIC_ALL"`},
		},
	},
}

// stages are those that Cloud Run supports, in order.
var stages = []string{"ALPHA", "BETA", "GA"}

func isLaterStage(d normalize.Difference) bool {
	if normalize.Added(d) {
		return d.Got.Text() == "GA"
	}
	asked := slices.Index(stages, d.Want.Text())
	return asked >= 0 && slices.Index(stages, d.Got.Text()) > asked
}

func isDefaultLimit(d normalize.Difference) bool {
	isOneCPU := d.Key == "cpu" && milliCPUs(d.Got) == 1000
	isLeastMemory := d.Key == "memory" && d.Got.Text() == "512Mi"
	isDefault := isOneCPU || isLeastMemory
	return normalize.Added(d) && isDefault
}

// milliCPUs returns 0 for what is no number.
func milliCPUs(limit value.Value) float64 {
	text, isInThousandths := strings.CutSuffix(limit.Text(), "m")
	number, _ := strconv.ParseFloat(text, 64)
	if isInThousandths {
		return number
	}
	return 1000 * number
}

// withLimitsOfGoogle leaves the CPU limit to Google, which works one out where the code has only others.
func withLimitsOfGoogle(limits, _ value.Value) value.Value {
	if len(limits.Members()) == 0 || limits.Get("cpu").Exists() {
		return value.Value{}
	}
	return limits.With("cpu", catalog.LeftToTheCloud)
}
