package iam

import (
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
)

const fewerAuditLogs = "less is written to the audit log"

// auditConfig is the part of a policy that says which calls to one service are logged.
func (f family) auditConfig() catalog.Definition {
	const exempted = "audit_log_config.exempted_members"
	config := f.definition("_iam_audit_config", " "+catalog.WholeName, auditConfigPicker)
	config.Optional = true
	config.Source.Parts.All = allAuditConfigs
	config.Identity.Reads = []string{"service"}
	config.Identity.Resolve = func(id catalog.ID, attributes value.Value) catalog.ID {
		return f.holderOf(id).Child(id.Type, strings.Clone(attributes.Get("service").Text()))
	}
	config.Attributes = catalog.Attributes{
		"audit_log_config": {From: "auditLogConfigs", Key: "log_type"},
		exempted:           {Accepts: areAllThere},
	}
	config.Rules = []normalize.Rule{emailCase(exempted, `["user:Ada@example.com"]`, `["user:ada@example.com"]`)}
	config.Risks = []catalog.Risk{{Phrase: fewerAuditLogs, Paths: []string{"audit_log_config"}, When: logsLess}}
	config.RiskIfMissing = fewerAuditLogs
	config.Audit = f.audit("auditConfigDeltas", isOfService)
	config.Code.NamedBy = "service"
	config.Code.Label = func(o catalog.Object) string { return strings.TrimSuffix(o.ID.Name, ".googleapis.com") }
	return config
}

func allAuditConfigs(t *catalog.Type, holder catalog.ID, policy value.Value) []catalog.Object {
	var objects []catalog.Object
	for _, config := range policy.Get("auditConfigs").Items() {
		if !config.Get("auditLogConfigs").IsEmpty() {
			id := holder.Child(t, strings.Clone(config.Get("service").Text()))
			objects = append(objects, catalog.Object{ID: id, Data: config})
		}
	}
	return objects
}

func auditConfigPicker(policy value.Value) catalog.Picker {
	return func(id catalog.ID) value.Value {
		isIt := func(config value.Value) bool { return isOfService(id, config) }
		return policy.Get("auditConfigs").Filter(isIt).First()
	}
}

// logsLess takes a change of one kind of log: it is gone, is now another kind, or exempts someone new.
func logsLess(change catalog.Change) bool {
	switch {
	case !change.Resource.Want.Exists():
		return false
	case change.Want.Kind() == value.Object, change.Want.Kind() == value.String:
		return true
	case change.Got.Kind() == value.Object:
		return false
	default:
		return gainsAny(change.Want.Texts(), change.Got.Texts())
	}
}

func gainsAny(had, has []string) bool {
	return slices.ContainsFunc(has, func(member string) bool {
		return !slices.ContainsFunc(had, func(old string) bool { return strings.EqualFold(old, member) })
	})
}

// policyAuditRisk is the same risk in a whole policy, whose entries policyEntries words.
var policyAuditRisk = catalog.Risk{
	Phrase: fewerAuditLogs,
	Paths:  []string{"policy_data"},
	When: func(change catalog.Change) bool {
		if !strings.HasPrefix(change.Key, "audit ") || !change.Want.Exists() {
			return false
		}
		had, has := strings.Split(change.Want.Text(), "; "), strings.Split(change.Got.Text(), "; ")
		return !change.Got.Exists() || gainsAny(had, has)
	},
}

func isOfService(id catalog.ID, config value.Value) bool {
	return config.Get("service").Text() == id.Name
}
