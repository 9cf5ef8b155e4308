package gate

import (
	"os"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"

	"driftscan/internal/drift"
	"driftscan/internal/resource"
	"driftscan/internal/terraform/tfconfig"
	"driftscan/internal/terraform/tfstate"
	"driftscan/internal/value"
)

// Gate decides which findings fail the run. All but FailOn may be left out.
type Gate struct {
	FailOn   []drift.Status
	Baseline *Baseline
	Plan     *Plan
	Code     tfconfig.Code
}

// Hooks returns what the scan must do for the gate while it has each resource's values.
func (g *Gate) Hooks() drift.Hooks {
	hooks := drift.Hooks{LeftAlone: g.leftAlone}
	if g.Baseline != nil {
		hooks.Watched = g.Baseline.Watched
	}
	if g.Plan != nil {
		hooks.Review = func(r *drift.Resource, live value.Value) {
			g.Plan.Review(r, live, g.Code.Find(r.State, r.Address, r.Key.Name))
		}
	}
	return hooks
}

func (g *Gate) leftAlone(instance *tfstate.Instance, path value.Path) string {
	if block := g.Code.Find(instance.State.Source, instance.Address, instance.ID.Name); block != nil {
		if where, covered := block.IgnoresChanges(path); covered {
			return place(where).String()
		}
	}
	return ""
}

// Apply finishes a report that was scanned with Hooks. covers is as for Baseline.Apply.
func (g *Gate) Apply(report *drift.Report, covers func(resource.ID) bool) {
	for i := range report.Resources {
		r := &report.Resources[i]
		if block := g.Code.Find(r.State, r.Address, r.Key.Name); block != nil {
			r.Code = place(block.Range())
			for j := range r.Changes {
				r.Changes[j].Code = place(block.Locate(r.Changes[j].Path).Range)
			}
		}
	}
	if g.Baseline != nil {
		g.Baseline.Apply(report, covers)
	}
	if g.Plan != nil {
		g.Plan.Apply(report)
	}
	report.FailOn(g.FailOn)
}

// place names a file from the working folder where it can, which is what code hosts need.
func place(where hcl.Range) *drift.CodePlace {
	file := where.Filename
	if filepath.IsAbs(file) {
		here, _ := os.Getwd() // without it, Rel fails and the path stays
		if relative, err := filepath.Rel(here, file); err == nil && filepath.IsLocal(relative) {
			file = relative
		}
	}
	return &drift.CodePlace{File: filepath.ToSlash(file), Line: where.Start.Line}
}
