//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/normalize"
	"driftscan/internal/testing/fakegcp"
	"driftscan/internal/types/schema"
)

// tally counts the arguments that the evaluator knew, and those that it did not, of which the plan knew.
type tally struct {
	known, unknown int
	wrong          []string
}

// holds reports whether a plan has what was evaluated. A plan has more, and has a set's items in its own order.
func holds(planned, evaluated value.Value) bool {
	switch evaluated.Kind() {
	case value.Unknown, value.Null:
		return true
	case value.Object:
		return !slices.ContainsFunc(evaluated.Members(), func(m value.Member) bool {
			return !holds(planned.Get(m.Name), m.Value)
		})
	case value.List:
		return !slices.ContainsFunc(evaluated.Items(), func(item value.Value) bool {
			return !slices.ContainsFunc(planned.Items(), func(other value.Value) bool { return holds(other, item) })
		})
	default:
		return !planned.Exists() || value.Equal(planned, evaluated) ||
			normalize.SameLink(planned.Text(), evaluated.Text())
	}
}

func (c *tally) count(planned, evaluated value.Value) {
	switch {
	case evaluated.Kind() == value.Unknown && planned.IsSet():
		c.unknown++
	case evaluated.First().Kind() == value.Object:
		for _, item := range evaluated.Items() {
			for _, member := range item.Members() {
				c.count(planned.First().Get(member.Name), member.Value)
			}
		}
	case evaluated.IsSet():
		c.known++
	}
}

// againstPlan holds the evaluator against a real plan of the working folder, which has no state.
func againstPlan(w *world, terraform func(...string) []byte) tally {
	terraform("plan", "-input=false", "-out=plan")
	plan := value.MustParse(string(terraform("show", "-json", "plan")))
	config := must(tfconfig.NewFiles().Load(w.folder, ".terraform"))
	inputs := eval.Inputs{Config: config, Workspace: "default", Getenv: func(string) string { return "" }}
	code := must(eval.Evaluate(inputs))
	var c tally
	planned := map[string]bool{}
	for _, change := range plan.Get("resource_changes").Items() {
		address, after := change.Get("address").Text(), change.At("change.after")
		planned[address] = true
		instance := code.At(address)
		if instance == nil {
			c.unknown += len(after.Members())
			continue
		}
		for _, argument := range instance.Arguments.Members() {
			want := after.Get(argument.Name)
			c.count(want, argument.Value)
			isExact := instance.Type != "terraform_data" || value.Equal(want, argument.Value)
			if want.Exists() && (!isExact || !holds(want, argument.Value)) {
				fault := fmt.Sprintf("%s.%s is %s, want %s", address, argument.Name, argument.Value, want)
				c.wrong = append(c.wrong, fault)
			}
		}
	}
	for _, instance := range code.Instances {
		if !instance.IsData && !planned[instance.Address] {
			c.wrong = append(c.wrong, instance.Address+" is not in the plan")
		}
	}
	return c
}

func TestTheEvaluatorAgreesWithARealPlan(t *testing.T) {
	w := newWorld(t, everydayCloud)
	check(os.CopyFS(w.folder, os.DirFS("../testdata/code")))
	terraform := w.terraform("terraform", schema.Releases[0])
	terraform("init")
	found := againstPlan(w, terraform)
	if found.known == 0 || found.unknown > 0 || len(found.wrong) > 0 {
		t.Errorf("%d known, %d unknown, and wrong:\n%s", found.known, found.unknown, strings.Join(found.wrong, "\n"))
	}
}

func TestAfterAFixARealPlanIsEmpty(t *testing.T) {
	w := newWorld(t, everydayCloud)
	terraform := w.terraform("terraform", schema.Releases[0])
	w.driftscan(0, "generate", "--project=lantern-prod", "--out=.", "--type=google_compute_backend_service",
		"--type=google_compute_router", "--type=google_compute_router_nat")
	terraform("init")
	terraform("apply", "-auto-approve")
	w.edit("backend_services.tf", "= 45", "= var.timeout")
	w.write("timeout.tf", "variable \"timeout\" {}\n")
	w.write("terraform.tfvars", "timeout = 45\n")
	w.cloud.Update(func(c *fakegcp.Cloud) {
		c.Set("backendServices/gallery", "timeoutSec", value.NewInt(5))
		c.Set("backendServices/gallery", "circuitBreakers", value.MustParse(`{"maxConnections": 9, "maxRetries": 1}`))
		c.Set("routers/outbound", "description", value.NewString("100%{ by ${hand}"))
	})
	terraform("apply", "-refresh-only", "-auto-approve") // so that these are divergences, and the next are changes
	w.cloud.Update(func(c *fakegcp.Cloud) {
		c.Set("backendServices/gallery", "backends.1.maxUtilization", value.MustParse("0.4"))
		c.Set("routers/outbound", "nats.0.minPortsPerVm", value.NewInt(512))
	})
	w.driftscan(0, "fix", "--write")
	terraform("plan", "-detailed-exitcode")
	if got := w.read("terraform.tfvars"); got != "timeout = 5\n" {
		t.Errorf("terraform.tfvars is %q", got)
	}
}
