package tfconfig

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"driftscan/internal/base/value"
)

// Backend returns the kind of the root module's backend, or "", and its arguments. Only plain strings are known.
func (c *Config) Backend() (kind string, arguments value.Value) {
	block := c.root.Declarations().Backend
	switch {
	case block == nil:
		return "", value.Value{}
	case len(block.Labels) == 0:
		return block.Type, literals(block.Body)
	default:
		return block.Labels[0], literals(block.Body)
	}
}

func literals(body *hclsyntax.Body) value.Value {
	var members []value.Member
	for name, written := range body.Attributes {
		given := value.NewString(constant(written.Expr))
		if len(written.Expr.Variables()) > 0 {
			given = value.Unread()
		}
		members = append(members, value.Member{Name: name, Value: given})
	}
	for _, block := range body.Blocks {
		members = append(members, value.Member{Name: block.Type, Value: literals(block.Body)})
	}
	return value.NewObject(members...)
}
