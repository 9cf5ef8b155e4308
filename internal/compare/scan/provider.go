package scan

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"driftscan/internal/base/parallel"
	"driftscan/internal/base/value"
	"driftscan/internal/compare/diverge"
	"driftscan/internal/compare/drift"
	"driftscan/internal/live/pluginscan"
	"driftscan/internal/readers"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/services"
)

// startProvider has the provider read the types that have no reader, while the readers read theirs.
func (p *pass) startProvider(ctx context.Context) (await func() part) {
	if p.Provider == nil {
		return func() part { return part{} }
	}
	var found part
	var toRead, toCrossCheck []pluginscan.Target
	for _, instance := range p.estate.WithoutReader {
		leftOut := p.leftOut(instance)
		if leftOut == nil {
			toRead = append(toRead, p.targetOf(instance))
		} else {
			found.results = append(found.results, &Result{Result: leftOut})
		}
	}
	for _, project := range p.estate.Projects {
		for _, instance := range project.Managed.Instances {
			if p.CrossCheck {
				toCrossCheck = append(toCrossCheck, p.targetOf(instance))
			}
		}
	}
	p.provider = pluginscan.New(ctx, *p.Provider, slices.Concat(toRead, toCrossCheck))
	var verdicts []pluginscan.Verdict
	var running parallel.Group
	running.Go(func() { p.provider.Warm(toCrossCheck) })
	running.Go(func() { verdicts = p.provider.Judge(ctx, toRead, p.comparing(readers.Request{})) })
	return func() part {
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

// leftOut returns the result for a resource that the provider is not to read, or nil.
func (p *pass) leftOut(instance *tfstate.Instance) *drift.Result {
	switch {
	case !p.asksFor(instance.ID):
		return drift.LeftOut(instance, p.Ignore)
	case len(p.Named) == 0 && services.HasSecretOn(instance.Type, instance.Object.Attributes()):
		const reason = "the provider would fetch its secret, so it is read only if --type names its type"
		return drift.OutOfScope(instance, reason)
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

// judgeUnfamiliar has the provider judge the resources whose state has attributes that are too new for the readers.
// Where it cannot, the reader's verdict stands, and those attributes stay unchecked.
func (p *pass) judgeUnfamiliar(ctx context.Context, results []*Result) {
	var positions []int
	var targets []pluginscan.Target
	for i, result := range results {
		if len(result.Unfamiliar) > 0 && result.Status != drift.Unknown {
			positions, targets = append(positions, i), append(targets, p.targetOf(result.Instance))
		}
	}
	for i, verdict := range p.provider.Judge(ctx, targets, p.comparing(readers.Request{})) {
		if verdict.Status == drift.InSync || verdict.Status == drift.Changed {
			results[positions[i]] = p.eitherVerdict(results[positions[i]], verdict)
		} else if verdict.Err != nil {
			p.Warn("some attributes stay unchecked: " + providerError(verdict.Instance, verdict.Err).Message)
		}
	}
}

// eitherVerdict returns the provider's if it finds anything in the unfamiliar attributes, and else the reader's.
// Of the other attributes the reader knows more, such as what other resources claim, so it decides which differ.
func (p *pass) eitherVerdict(byReader *Result, verdict pluginscan.Verdict) *Result {
	isUnfamiliar := func(change drift.Change) bool {
		return slices.ContainsFunc(byReader.Unfamiliar, func(attribute drift.Unfamiliar) bool {
			return value.Nested(change.Field.Path, attribute.Path)
		})
	}
	known := differences(byReader)
	isOverruled := func(change drift.Change) bool { return !isUnfamiliar(change) && !overlapsAny(known, change) }

	verdict.Changes = slices.DeleteFunc(verdict.Changes, isOverruled)
	if len(verdict.Changes) == 0 {
		verdict.Status = drift.InSync
	}
	verdict.Notes, verdict.IsShared = byReader.Notes, byReader.IsShared
	byProvider := p.withCode(verdict.Result, verdict.Planned)
	if byProvider.Code != nil {
		byProvider.Code.Mismatches = slices.DeleteFunc(byProvider.Code.Mismatches, func(m diverge.Mismatch) bool {
			return isOverruled(m.Change)
		})
	}
	found := differences(byProvider)
	isMissed := func(change drift.Change) bool { return !overlapsAny(found, change) }
	switch {
	case !slices.ContainsFunc(found, isUnfamiliar):
		byReader.Unfamiliar = byProvider.Unfamiliar
		return byReader
	case slices.ContainsFunc(known, isMissed):
		return byReader
	default:
		return byProvider
	}
}

// differences returns all in which the state or the code differs from the cloud.
func differences(result *Result) []drift.Change {
	all := slices.Clone(result.Changes)
	for _, divergence := range result.Code.Divergences() {
		all = append(all, divergence.Change)
	}
	return all
}

func overlapsAny(changes []drift.Change, change drift.Change) bool {
	overlaps := func(other drift.Change) bool { return drift.MayOverlap(other.Path, change.Path) }
	return slices.ContainsFunc(changes, overlaps)
}
