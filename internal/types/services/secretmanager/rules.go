package secretmanager

import (
	"time"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
)

const (
	nextRotation   = "rotation.next_rotation_time"
	rotationPeriod = "rotation.rotation_period"
)

var rules = []normalize.Rule{
	normalize.ForeignEntries("annotation", "annotations", "effective_annotations"),
	normalize.TimeRule(nextRotation, "expire_time"),
	normalize.DurationRule(rotationPeriod, "version_destroy_ttl"),
	{
		Name:   "rotation-came-round",
		Why:    "At each rotation Google moves the next one on by the period, or clears it if there is none.",
		Paths:  []string{nextRotation},
		Hides:  hasRotated,
		Google: normalize.Moves,
		Examples: []normalize.Example{
			{
				State:       `"2020-01-05T00:00:00Z"`,
				Hidden:      `"2020-01-07T00:00:03Z"`,
				Drift:       `"2020-01-04T00:00:00Z"`,
				Around:      normalize.Settings{rotationPeriod: `"86400s"`},
				DriftAround: normalize.Settings{rotationPeriod: `""`},
			},
			{
				State:  `"2200-01-05T00:00:00Z"`,
				Hidden: `"2200-01-06T00:00:00Z"`,
				Drift:  `"2200-01-06T12:00:00Z"`,
				Around: normalize.Settings{rotationPeriod: `"86400s"`},
			},
			{State: `"2020-01-05T00:00:00Z"`, Hidden: `""`, Drift: `"2020-01-06T00:00:00Z"`},
		},
	},
}

// periodOf returns 0 for none.
func periodOf(rotation value.Value) time.Duration {
	period, _ := time.ParseDuration(rotation.Get("rotation_period").Text())
	return period
}

// hasRotated takes any time within one period from now, since the period may have been another before.
func hasRotated(d normalize.Difference) bool {
	from, err := time.Parse(time.RFC3339, d.Want.Text())
	period, periodBefore := periodOf(d.Parent.Got), periodOf(d.Parent.Want)
	if err != nil || period != periodBefore { // with another period, someone has set a new schedule
		return false
	}
	if period <= 0 {
		return d.Got.IsEmpty() && from.Before(time.Now())
	}
	to, err := time.Parse(time.RFC3339, d.Got.Text())
	isByWholePeriods := to.Sub(from)%period == 0
	isOnSchedule := isByWholePeriods || time.Until(to) <= period
	return err == nil && to.After(from) && isOnSchedule
}
