package tfconfig

import (
	"sync"

	"driftscan/internal/base/value"
	"driftscan/internal/types/schema"
)

// PolicySource is the data source that only spells its arguments as an IAM policy. So the code says what it gives,
// and the state only what it gave at the last refresh.
const PolicySource = "google_iam_policy"

// PolicySchema has that data source's arguments. The embedded schemas are of resources alone.
var PolicySchema = sync.OnceValue(func() *schema.Field {
	text := func(name string, shape schema.Shape, required bool) *schema.Field {
		return &schema.Field{Name: name, Element: schema.String, Shape: shape, Required: required, Optional: !required}
	}
	block := func(name string, fields ...*schema.Field) *schema.Field {
		return &schema.Field{Name: name, Element: schema.Block, Shape: schema.Set, Optional: true, Fields: fields}
	}
	condition := block("condition",
		text("description", schema.Scalar, false),
		text("expression", schema.Scalar, true),
		text("title", schema.Scalar, true))
	condition.Shape, condition.Single = schema.List, true
	logs := block("audit_log_configs",
		text("exempted_members", schema.Set, false), text("log_type", schema.Scalar, true))
	root := block("",
		block("audit_config", logs, text("service", schema.Scalar, true)),
		block("binding", condition, text("members", schema.Set, true), text("role", schema.Scalar, true)))
	setPaths(root)
	return root
})

func setPaths(block *schema.Field) {
	for _, field := range block.Fields {
		field.Path = value.Below(block.Path, field.Name)
		setPaths(field)
	}
}
