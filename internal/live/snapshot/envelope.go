package snapshot

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
)

// An envelope is one asset as an export or a listing has it. Exports spell it in snake_case, listings in camelCase.

func assetIn(envelope value.Value) catalog.Asset {
	return catalog.Asset{
		Type:   typeOf(envelope),
		Name:   resource.Relative(envelope.Get("name").Text()),
		Data:   unquoted(envelope.At("resource.data")),
		Policy: policyIn(envelope),
	}
}

func typeOf(envelope value.Value) string {
	return cmp.Or(envelope.Get("asset_type").Text(), envelope.Get("assetType").Text())
}

// unquoted reads JSON that stands in a string, as BigQuery exports have it.
func unquoted(data value.Value) value.Value {
	if data.Kind() == value.String {
		data, _ = value.Parse([]byte(data.Text())) // what is no JSON is no body
	}
	return data
}

// policyIn returns an asset's IAM policy with the API's names for its fields, or an absent value.
func policyIn(envelope value.Value) value.Value {
	policy := envelope.Get("iam_policy")
	if !policy.IsSet() {
		policy = envelope.Get("iamPolicy")
	}
	if policy.Kind() != value.Object {
		return value.Value{}
	}
	return inCamelCase(policy)
}

func inCamelCase(v value.Value) value.Value {
	if v.Kind() == value.List {
		return v.Map(inCamelCase)
	}
	if v.Kind() != value.Object {
		return v
	}
	members := slices.Clone(v.Members())
	for i, m := range members {
		members[i] = value.Member{Name: catalog.CamelCase(m.Name), Value: inCamelCase(m.Value)}
	}
	return value.NewObject(members...)
}

// projectAbove returns the number of the project that an export puts an asset in, or "".
func projectAbove(envelope value.Value) string {
	parent := strings.TrimPrefix(envelope.At("resource.parent").Text(), "//cloudresourcemanager.googleapis.com/")
	return cmp.Or(resource.Project(envelope.Get("ancestors").First().Text()), resource.Project(parent))
}

// timeIn reads a time under either spelling of its name, as the API or BigQuery prints it. It is zero if there is none.
func timeIn(envelope value.Value, snakeCase, camelCase string) time.Time {
	text := cmp.Or(envelope.Get(snakeCase).Text(), envelope.Get(camelCase).Text())
	if text == "" {
		return time.Time{}
	}
	for _, layout := range []string{time.RFC3339, time.DateTime + " UTC", time.DateTime} {
		if parsed, err := time.Parse(layout, text); err == nil {
			return parsed
		}
	}
	return time.Time{}
}
