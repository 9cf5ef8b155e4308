package hclgen

import (
	"cmp"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// ImportID returns the id by which a provider imports a resource.
func ImportID(id catalog.ID, provider schema.Provider) string {
	if provider.Major < 7 {
		return cmp.Or(id.Fill(id.Type.Code.OlderImport), id.ImportID())
	}
	return id.ImportID()
}

// ImportBlock returns the block that imports an id to an address. With a condition, it does so only where that holds.
func ImportBlock(address, id, condition string) []byte {
	file := hclwrite.NewEmptyFile()
	body := file.Body().AppendNewBlock("import", nil).Body()
	if condition != "" {
		body.SetAttributeRaw("for_each", hclwrite.TokensForIdentifier(condition+" ? [1] : []"))
		body.AppendNewline()
	}
	body.SetAttributeRaw("to", hclwrite.TokensForIdentifier(address))
	body.SetAttributeValue("id", cty.StringVal(id))
	return file.Bytes()
}
