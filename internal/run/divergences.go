package run

import (
	"maps"
	"slices"

	"driftscan/internal/catalog"
	"driftscan/internal/drift"
	"driftscan/internal/findings"
	"driftscan/internal/ignore"
	"driftscan/internal/services"
	"driftscan/internal/terraform/eval"
)

func (r *reporting) addCode(e *entry, result *drift.Result) {
	e.divergences = r.gate.Divergences(result)
	if r.Advise && len(e.divergences) > 0 {
		e.divergences[0].NextSteps = r.advisor.ForDivergences(result)
	}
	if result.IsUnexpanded {
		e.code.Unexpanded = 1
	}
	if result.Code != nil {
		e.code.Evaluated, e.code.Unevaluated = result.Code.Known, result.Code.Unknown
	}
	if r.keepsResults && (len(e.divergences) > 0 || result.Status == drift.Changed) {
		e.result = result
	}
}

func (r *reporting) addDivergences(report *findings.Report, scanned *outcome) {
	if len(r.evaluated) == 0 {
		return
	}
	report.Code = &findings.CodeSummary{States: slices.Sorted(maps.Keys(r.evaluated))}
	report.Divergences = []findings.Divergence{}
	for _, e := range scanned.entries {
		report.Divergences = append(report.Divergences, e.divergences...)
		report.Code.Evaluated += e.code.Evaluated
		report.Code.Unevaluated += e.code.Unevaluated
		report.Code.Unexpanded += e.code.Unexpanded
	}
	for _, source := range report.Code.States {
		for _, instance := range r.evaluated[source].Instances {
			if instance.StoredAs == "" && !instance.IsData && !instance.IsImported && r.looksFor(instance) {
				report.Divergences = append(report.Divergences, r.unapplied(source, instance))
			}
		}
	}
}

// unapplied returns the divergence of an instance that the code has and a state lacks.
func (r *reporting) unapplied(source string, instance *eval.Instance) findings.Divergence {
	d := findings.Divergence{Address: instance.Address, State: source, Type: instance.Type}
	d.Origin = new(findings.CodePlace(instance.Place()))
	if r.Advise {
		d.NextSteps = r.advisor.ForUnapplied(source, instance)
	}
	return r.gate.Rate(d)
}

// looksFor reports whether it is a finding that the state lacks an instance. That takes no reader,
// so --all covers every type of Google's.
func (r *reporting) looksFor(instance *eval.Instance) bool {
	isRead := slices.Contains(r.scope.Types, r.scope.Catalog.Find(instance.Type))
	if r.ProviderPlugin != "" && services.All().LeftToPlugin(instance.Type) {
		isRead = len(r.Types) == 0 || slices.Contains(r.Types, instance.Type)
	}
	takesAny := r.All && len(r.Types) == 0 && catalog.IsGoogleType(instance.Type)
	subject := ignore.Subject{Type: instance.Type, Address: instance.Address}
	return (isRead || takesAny) && r.ignore.Match(subject, nil) == ""
}
