package diverge

import (
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/compare/drift"
)

// PolicyArgument takes a whole policy in each _iam_policy type.
const PolicyArgument = "policy_data"

// PolicyOf returns the data source that makes the policy which a path is about, or nil.
func PolicyOf(instance *eval.Instance, path value.Path) *eval.Instance {
	if path.Dotted() != PolicyArgument {
		return nil
	}
	return instance.PolicyIn(PolicyArgument)
}

// PolicyArguments returns a policy's text as the arguments of the data source that would make it.
func PolicyArguments(text value.Value) value.Value {
	policy, _ := value.Parse([]byte(text.Text())) // what is no policy grants nothing
	bindings := policy.Get("bindings").Map(func(binding value.Value) value.Value {
		if condition := binding.Get("condition"); !condition.IsEmpty() {
			return binding.With("condition", value.NewList(condition))
		}
		return binding.Without("condition")
	})
	configs := policy.Get("auditConfigs").Map(func(config value.Value) value.Value {
		logs := config.Get("auditLogConfigs").Map(func(log value.Value) value.Value {
			return value.NewObject().With("log_type", log.Get("logType")).
				With("exempted_members", log.Get("exemptedMembers"))
		})
		return value.NewObject().With("service", config.Get("service")).With("audit_log_configs", logs)
	})
	return value.NewObject().With("binding", bindings).With("audit_config", configs)
}

// Group is a block of a policy that lists members: a binding, or one kind of log with those whom it leaves out.
type Group struct {
	Path value.Path
	Item value.Value
	// Key is the same for groups that differ only in their members.
	Key     string
	service string
}

// GroupsIn returns those in the data source's arguments.
func GroupsIn(arguments value.Value) []Group {
	step := func(name string, i int) value.Step {
		return value.Step{Name: name, Key: value.NewInt(int64(i)), Position: i}
	}
	var groups []Group
	for i, binding := range arguments.Get("binding").Items() {
		key := ""
		for _, path := range []string{"role", "condition.title", "condition.expression", "condition.description"} {
			key += binding.At(path).Text() + "\n"
		}
		groups = append(groups, Group{Path: value.Path{step("binding", i)}, Item: binding, Key: key})
	}
	for i, config := range arguments.Get("audit_config").Items() {
		service := config.Get("service").Text()
		for j, log := range config.Get("audit_log_configs").Items() {
			path := value.Path{step("audit_config", i), step("audit_log_configs", j)}
			groups = append(groups, Group{path, log, "audit " + service + " " + log.Get("log_type").Text(), service})
		}
	}
	return groups
}

// IsLog tells a kind of log from a binding.
func (g Group) IsLog() bool { return len(g.Path) > 1 }

// HasServiceOf reports whether two logs are of one service.
func (g Group) HasServiceOf(other Group) bool { return other.IsLog() && g.service == other.service }

// MembersPath leads to the list of members.
func (g Group) MembersPath() value.Path {
	list := value.Step{Name: "members"}
	if g.IsLog() {
		list.Name = "exempted_members"
	}
	return append(slices.Clone(g.Path), list)
}

// Members returns that list.
func (g Group) Members() []string { return g.Item.Get(g.MembersPath().Last().Name).Texts() }

// Entry returns the key under which a member is compared, but for its case.
func (g Group) Entry(member string) string {
	if g.IsLog() {
		return g.Key
	}
	return strings.TrimSpace(g.Item.Get("role").Text() + " " + member + " " + g.Item.At("condition.title").Text())
}

// inPolicy returns a difference in one of a policy's entries as one in the data source's arguments.
func inPolicy(policy *eval.Instance, d drift.Difference) drift.Difference {
	entry := d.Path[0].Key.Text()
	role, rest, _ := strings.Cut(entry, " ")
	member, _, _ := strings.Cut(rest, " ")
	members := value.NewList(value.NewString(member))
	found := drift.Difference{Path: value.Path{{Name: "binding", Key: value.NewString(role), Position: -1}}}
	found.Got = value.NewObject().With("role", value.NewString(role)).With("members", members)
	for _, group := range GroupsIn(policy.Arguments) {
		if !strings.EqualFold(group.Entry(member), entry) {
			continue
		}
		found.Path, found.Want, found.Got = group.MembersPath(), value.Value{}, members
		i := slices.IndexFunc(group.Members(), func(m string) bool { return strings.EqualFold(m, member) })
		if i >= 0 {
			found.Want, found.Got = value.NewList(value.NewString(group.Members()[i])), value.Value{}
			break
		}
	}
	found.Field = tfconfig.PolicySchema().Find(found.Path.Dotted())
	return found
}
