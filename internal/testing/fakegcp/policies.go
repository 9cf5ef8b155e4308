package fakegcp

import (
	"fmt"
	"hash/crc32"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
)

// policy serves getIamPolicy. Every project has a policy, with or without an asset of its own.
func (v view) policy(c call, r *route, holder string) value.Value {
	a, exists := v.byName[serviceAndName{c.service, holder}]
	if !exists && r.holder.Layout != catalog.Itself {
		return value.Value{}
	}
	bindings := a.Policy.Get("bindings")
	if len(bindings.Items()) == 0 {
		return a.Policy.With("etag", value.NewString("ACAB"))
	}
	asked := c.query.Get("options.requestedPolicyVersion")
	switch c.service {
	case "cloudresourcemanager":
		asked = c.body.At("options.requestedPolicyVersion").Text()
	case "storage":
		asked = c.query.Get("optionsRequestedPolicyVersion")
	}
	if asked != "3" {
		bindings = bindings.Map(withoutCondition)
	}
	version := int64(1)
	if bindings.Filter(hasCondition).First().Exists() {
		version = 3
	}
	etag := value.NewString("BwYAAAAAAAA=")
	return a.Policy.With("bindings", bindings).With("version", value.NewInt(version)).With("etag", etag)
}

func hasCondition(binding value.Value) bool { return binding.Get("condition").IsSet() }

// withoutCondition marks the role instead, as IAM does below version 3.
func withoutCondition(binding value.Value) value.Value {
	if !hasCondition(binding) {
		return binding
	}
	sum := crc32.ChecksumIEEE([]byte(binding.Get("condition").String()))
	role := fmt.Sprintf("%s_withcond_%020x", binding.Get("role").Text(), sum)
	return binding.Without("condition").With("role", value.NewString(role))
}
