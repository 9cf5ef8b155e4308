package eval

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/state/tfstate"
)

// isPolicy reports whether a block is of data "google_iam_policy".
func isPolicy(block *hclsyntax.Block) bool {
	return block.Type == "data" && block.Labels[0] == tfconfig.PolicySource
}

// IsPolicy reports whether the instance only makes a policy, so that a change of it shows in those that use it.
func (i *Instance) IsPolicy() bool { return isPolicy(i.block) }

// policy returns the attributes of one instance of the data source. stored is the state's, or nil.
func (s *scope) policy(address string, block *hclsyntax.Block, stored *tfstate.Object) cty.Value {
	arguments, marked := s.argumentsOf(address, block)
	attributes := map[string]cty.Value{"id": cty.DynamicVal, "policy_data": cty.UnknownVal(cty.String)}
	for _, name := range []string{"binding", "audit_config"} {
		attributes[name] = cty.EmptyTupleVal
		if arguments.Get(name).Exists() {
			attributes[name] = ToCty(arguments.Get(name))
		}
	}
	result := cty.NilVal
	if arguments.IsWhollyKnown() {
		text := policyText(arguments)
		attributes["policy_data"] = cty.StringVal(text)
		if stored != nil && policyText(stored.Attributes()) == text { // which has the provider's own order of logs
			result = fromState(stored, stored.Attributes())
		}
	}
	if result == cty.NilVal {
		result = cty.ObjectVal(attributes)
	}
	if len(marked) > 0 {
		return result.Mark(sensitive)
	}
	return result
}

// The fields are in the order in which the provider writes them.
type (
	policyDocument struct {
		AuditConfigs []auditConfig    `json:"auditConfigs,omitempty"`
		Bindings     []*policyBinding `json:"bindings,omitempty"`
	}
	policyBinding struct {
		Condition bindingCondition `json:"condition,omitzero"`
		Members   []string         `json:"members,omitempty"`
		Role      string           `json:"role"`
	}
	bindingCondition struct {
		Description string `json:"description,omitempty"`
		Expression  string `json:"expression,omitempty"`
		Title       string `json:"title,omitempty"`
	}
	auditConfig struct {
		Logs    []auditLog `json:"auditLogConfigs,omitempty"`
		Service string     `json:"service"`
	}
	auditLog struct {
		Exempted []string `json:"exemptedMembers,omitempty"`
		Type     string   `json:"logType"`
	}
)

// policyText joins the bindings of one role and condition, and sorts everything.
func policyText(arguments value.Value) string {
	bindings := map[string]*policyBinding{}
	for _, written := range arguments.Get("binding").Items() {
		role, c := written.Get("role").Text(), written.Get("condition").First()
		condition := bindingCondition{c.Get("description").Text(), c.Get("expression").Text(), c.Get("title").Text()}
		key := role + "\x00" + condition.Expression + "\x00" + condition.Title + "\x00" + condition.Description
		if bindings[key] == nil {
			bindings[key] = &policyBinding{Condition: condition, Role: role}
		}
		bindings[key].Members = append(bindings[key].Members, setOf(written.Get("members"))...)
	}
	var document policyDocument
	for _, key := range slices.Sorted(maps.Keys(bindings)) {
		slices.Sort(bindings[key].Members)
		document.Bindings = append(document.Bindings, bindings[key])
	}
	for _, written := range sortedBy("service", arguments.Get("audit_config")) {
		config := auditConfig{Service: written.Get("service").Text()}
		for _, log := range sortedBy("log_type", written.Get("audit_log_configs")) {
			config.Logs = append(config.Logs, auditLog{setOf(log.Get("exempted_members")), log.Get("log_type").Text()})
		}
		document.AuditConfigs = append(document.AuditConfigs, config)
	}
	text, _ := json.Marshal(document) // strings cannot fail
	return string(text)
}

func setOf(list value.Value) []string {
	return slices.Compact(slices.Sorted(slices.Values(list.Filter(value.Value.IsSet).Texts())))
}

func sortedBy(name string, list value.Value) []value.Value {
	return slices.SortedStableFunc(slices.Values(list.Items()), func(a, b value.Value) int {
		return strings.Compare(a.Get(name).Text(), b.Get(name).Text())
	})
}

// PolicyIn returns the instance of data "google_iam_policy" that gives one of the instance's arguments, or nil.
func (i *Instance) PolicyIn(argument string) *Instance {
	var found *Instance
	i.scope.trace(func(t *tracer) {
		t.argument(i.block.Body, argument, query{in: i.scope})
		found = t.policy
	})
	return found
}

// dataSource notes the policy that a reference, after its "data", leads to.
func (t *tracer) dataSource(m *module, path []Step) {
	if len(path) < 3 || path[0].name() != tfconfig.PolicySource || path[len(path)-1].name() != "policy_data" {
		return
	}
	address := m.prefix + "data." + tfconfig.PolicySource + "." + path[1].name()
	if len(path) > 3 && path[2].Key != cty.NilVal {
		address += suffixOf(path[2].Key)
	}
	t.policy = cmp.Or(t.policy, t.byAddress[address])
}
