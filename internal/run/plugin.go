package run

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"driftscan/internal/catalog"
	"driftscan/internal/drift"
	"driftscan/internal/findings"
	"driftscan/internal/parallel"
	"driftscan/internal/pluginscan"
	"driftscan/internal/resource"
	"driftscan/internal/scan"
	"driftscan/internal/services"
	"driftscan/internal/terraform/tfstate"
)

// usePlugin prepares a run in which the provider reads the types that have no reader.
func (r *reporting) usePlugin() {
	r.loader.KeepsAll = true
	r.scope.MayBeEmpty = true
}

// gateTypes returns the types whose entries in a baseline or a plan count.
func (r *reporting) gateTypes() *catalog.Catalog {
	if r.ProviderPlugin == "" {
		return r.scope.Catalog
	}
	return r.scope.Catalog.WithPluginTypes(services.All())
}

// typesRead returns the run's catalog with the types that the provider has read, whose schemas say what is secret.
func (r *reporting) typesRead() *catalog.Catalog {
	types := make([]*catalog.Type, len(r.entries))
	for i, e := range r.entries {
		types[i] = e.id.Type
	}
	return r.scope.Catalog.Including(types)
}

// startPlugin has the provider read while the readers do. finish waits for it, adds its results and ends it.
func (r *reporting) startPlugin(ctx context.Context, estate *scan.Estate) (finish func(*outcome)) {
	if r.ProviderPlugin == "" {
		return func(*outcome) {}
	}
	toRead, toCrossCheck, leftOut := r.pluginTargets(estate)
	options := pluginscan.Options{
		Source:      r.ProviderPlugin,
		Env:         os.Environ(),
		DataFolder:  r.Getenv("TF_DATA_DIR"),
		Concurrency: r.Concurrency,
		Log:         r.Log,
	}
	r.plugins = pluginscan.New(ctx, options, slices.Concat(toRead, toCrossCheck))
	judging := drift.Options{Ignore: r.ignore, Code: r.gate.Code, Evaluated: r.evaluated, Explain: r.Explain}
	var verdicts []pluginscan.Verdict
	var running parallel.Group
	running.Go(func() { r.plugins.Warm(toCrossCheck) })
	running.Go(func() { verdicts = r.plugins.Judge(ctx, toRead, judging) })
	return func(all *outcome) {
		defer r.plugins.Close()
		r.Progress("Reading through the provider")
		running.Wait()
		markShared(verdicts)
		for _, verdict := range verdicts {
			r.addVerdict(all, verdict)
		}
		for _, result := range leftOut {
			r.add(all, result)
		}
		slices.SortFunc(all.projects, func(a, b findings.ProjectSummary) int {
			return strings.Compare(a.Project, b.Project)
		})
	}
}

// pluginTargets returns the states' resources that the provider is to read, and results for those out of scope.
func (r *reporting) pluginTargets(estate *scan.Estate) (toRead, toCheck []pluginscan.Target, leftOut []*drift.Result) {
	for _, state := range r.states {
		for _, address := range slices.Sorted(maps.Keys(state.Objects)) {
			object := state.Objects[address]
			isUnasked := services.FetchesSecret(object.Type) && !slices.Contains(r.Types, object.Type)
			if object.IsData || isUnasked {
				continue
			}
			if r.CrossCheck && r.scope.Catalog.Find(object.Type) != nil {
				toCheck = append(toCheck, r.targetAt(state, address))
			}
			if !services.All().LeftToPlugin(object.Type) {
				continue
			}
			target := r.targetAt(state, address)
			instance := target.Instance()
			reason := r.whyLeftOut(estate, instance.ID)
			if reason == "" && len(r.Types) == 0 && services.HasSecretOn(object.Type, object.Attributes()) {
				reason = "the provider would fetch its secret, so it is read only if --type names its type"
			}
			if reason != "" {
				leftOut = append(leftOut, drift.Unjudged(instance, drift.Ignored, reason))
			} else {
				toRead = append(toRead, target)
			}
		}
	}
	return toRead, toCheck, leftOut
}

func (r *reporting) targetAt(state *tfstate.State, address string) pluginscan.Target {
	target := pluginscan.Target{Address: address, State: state, Folder: "."}
	config := r.gate.Code.Of(state.Source)
	if config != nil {
		target.Folder = config.Folder
	} else if len(r.configs) == 1 {
		target.Folder = r.configs[0].Folder
	}
	code := r.evaluated[state.Source]
	if code != nil && code.Find(address) != nil {
		block := code.Find(address).Provider()
		target.Defaults = map[string]string{}
		for _, name := range pluginscan.ProviderDefaults {
			target.Defaults[name] = block.Get(name).Text()
		}
	}
	return target
}

// whyLeftOut reads what names no project, or only a number, since that may be in a scanned one.
func (r *reporting) whyLeftOut(estate *scan.Estate, id catalog.ID) string {
	isScanned := func(project *scan.Project) bool {
		return project.Name == id.Project || resource.IsProjectNumber(project.Name)
	}
	isInScope := (r.Picks == nil || r.Picks(id.Project)) && (!r.scope.ProjectsAreGiven || slices.ContainsFunc(estate.Projects, isScanned))
	switch {
	case !r.asksFor(id):
		return "left out by --type or --region"
	case !isInScope && id.Project != "" && !resource.IsProjectNumber(id.Project):
		return "in a project that was not scanned"
	default:
		return ""
	}
}

// asksFor reports whether --type and --region take in a resource of a plugin's type.
func (r *reporting) asksFor(id catalog.ID) bool {
	hasType := len(r.Types) == 0 || slices.Contains(r.Types, id.Type.Name)
	isUnasked := len(r.Types) == 0 && services.FetchesSecret(id.Type.Name)
	return hasType && !isUnasked && (len(r.Regions) == 0 || slices.Contains(r.Regions, resource.Region(id.Location)))
}

func (r *reporting) addVerdict(all *outcome, verdict pluginscan.Verdict) {
	r.add(all, verdict.Result)
	id := verdict.ID
	isItsProject := func(summary findings.ProjectSummary) bool { return summary.Project == id.Project }
	if id.Project != "" && !resource.IsProjectNumber(id.Project) && !slices.ContainsFunc(all.projects, isItsProject) {
		all.projects = append(all.projects, findings.ProjectSummary{Project: id.Project, Complete: true})
	}
	if verdict.Err != nil {
		all.errors = append(all.errors, pluginError(verdict.Instance, verdict.Err))
	}
}

// pluginError gives all the resources of a provider that did not start the same error, so that it is shown once.
func pluginError(instance *tfstate.Instance, err error) findings.Error {
	if errors.As(err, new(pluginscan.StartError)) {
		return findings.Error{Message: "--provider-plugin: " + err.Error()}
	}
	return findings.Error{
		Message: fmt.Sprintf("the provider could not read %s in %s: %v", instance.Address, instance.State.Source, err),
		Project: instance.ID.Project,
		Type:    instance.ID.Type.Name,
	}
}

// markShared notes the resources that several states manage. Within one state, some types' ids repeat.
func markShared(verdicts []pluginscan.Verdict) {
	type identity struct{ typeName, project, location, name string }
	holders := map[identity][]*drift.Result{}
	for _, verdict := range verdicts {
		if verdict.Status == drift.Ignored {
			continue
		}
		key := identity{verdict.ID.Type.Name, verdict.ID.Project, verdict.ID.Location, verdict.ID.Name}
		holders[key] = append(holders[key], verdict.Result)
	}
	for _, results := range holders {
		inAnother := func(result *drift.Result) bool { return result.StateName() != results[0].StateName() }
		if !slices.ContainsFunc(results, inAnother) {
			continue
		}
		var instances []*tfstate.Instance
		for _, result := range results {
			instances = append(instances, result.Instance)
		}
		note := drift.HoldersNote(instances)
		for _, result := range results {
			result.IsShared = true
			result.Notes = append(result.Notes, note)
		}
	}
}

// discountPluginTypes takes what the provider was given out of the count of what is not supported.
func (r *reporting) discountPluginTypes(report *findings.Report) {
	for i := range report.Resources {
		entry := &report.Resources[i]
		if entry.ReadBy == findings.ByProvider {
			delete(report.Unsupported, entry.Type)
		}
	}
	for _, name := range r.Types {
		hasType := func(state *tfstate.State) bool { return state.Unsupported[name] > 0 }
		if services.All().LeftToPlugin(name) && !slices.ContainsFunc(r.states, hasType) {
			r.Warn("--type " + name + ": no state has a resource of that type")
		}
	}
}
