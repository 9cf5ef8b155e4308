package tfconfig

import "github.com/hashicorp/hcl/v2"

// CLIToken returns the token that a CLI configuration or credentials file has for a host, or "".
func CLIToken(path, host string) string {
	body, err := parseFile(path)
	if err != nil {
		return ""
	}
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "credentials", LabelNames: []string{"host"}}}})
	for _, block := range content.Blocks {
		if block.Labels[0] == host {
			return literalArgument(block, "token")
		}
	}
	return ""
}
