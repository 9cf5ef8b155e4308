package scan

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"driftscan/internal/base/parallel"
	"driftscan/internal/compare/drift"
	"driftscan/internal/live/pluginscan"
	"driftscan/internal/readers"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/services"
)

// startProvider has the provider read the types that have no reader, while the readers read theirs.
func (p *pass) startProvider(ctx context.Context) (await func() partial) {
	if p.Provider == nil {
		return func() partial { return partial{} }
	}
	var found partial
	var toRead, toCrossCheck []pluginscan.Target
	for _, instance := range p.estate.WithoutReader {
		if leftOut := p.leftOut(instance); leftOut == nil {
			toRead = append(toRead, p.targetOf(instance))
		} else {
			found.results = append(found.results, &Result{Result: leftOut})
		}
	}
	if p.CrossCheck {
		for _, project := range p.estate.Projects {
			for _, instance := range project.Managed.Instances {
				toCrossCheck = append(toCrossCheck, p.targetOf(instance))
			}
		}
	}
	p.provider = pluginscan.New(ctx, *p.Provider, slices.Concat(toRead, toCrossCheck))
	var verdicts []pluginscan.Verdict
	var running parallel.Group
	running.Go(func() { p.provider.Warm(toCrossCheck) })
	running.Go(func() { verdicts = p.provider.Judge(ctx, toRead, p.comparing(readers.Request{})) })
	return func() partial {
		p.Progress("Reading through the provider")
		running.Wait()
		var judged []*drift.Result
		for _, verdict := range verdicts {
			judged = append(judged, verdict.Result)
			found.results = append(found.results, p.withCode(verdict.Result, verdict.Planned))
			if verdict.Err != nil {
				found.errors = append(found.errors, providerError(verdict.Instance, verdict.Err))
			}
		}
		drift.NoteShared(judged)
		return found
	}
}

const wouldFetchSecret = "the provider would fetch its secret, so it is read only if --type names its type"

// leftOut returns the result for a resource that the provider is not to read, or nil.
func (p *pass) leftOut(instance *tfstate.Instance) *drift.Result {
	switch {
	case !p.asksFor(instance.ID):
		return drift.LeftOut(instance, p.Ignore)
	case len(p.Named) == 0 && services.HasSecretOn(instance.Type, instance.Object.Attributes()):
		return drift.OutOfScope(instance, wouldFetchSecret)
	default:
		return nil
	}
}

func (p *pass) stopProvider() {
	if p.provider != nil {
		p.provider.Close()
	}
}

func (p *pass) targetOf(instance *tfstate.Instance) pluginscan.Target {
	own, id := p.Stacks.Of(instance.State.Source), instance.ID
	target := pluginscan.Target{Instance: instance, Folder: p.Stacks.FolderOf(own), Written: own.Written(instance)}
	target.Quota, target.Defaults = p.quotaOf(instance), map[string]string{}
	for _, name := range pluginscan.ProviderDefaults {
		target.Defaults[name] = own.ProviderSetting(instance, name)
	}
	if !id.Type.Identity.Opaque { // its definition knows every form of its id
		target.Defaults["project"] = id.Project()
		target.Defaults[id.Type.LocationArgument()] = id.Location
	}
	return target
}

// providerError gives all the resources of a provider that did not start the same error, so that it is shown once.
func providerError(instance *tfstate.Instance, err error) Error {
	if errors.As(err, new(pluginscan.StartError)) {
		return Error{Message: "--provider-plugin: " + err.Error()}
	}
	return Error{
		Message: fmt.Sprintf("the provider could not read %s in %s: %v", instance.Address, instance.State.Source, err),
		Project: instance.ID.Project(),
		Type:    instance.ID.Type.Name,
	}
}
