package tfconfig

import (
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// CLIToken returns the token that a CLI configuration or credentials file has for a host, or "".
func CLIToken(path, host string) string {
	return labelledArgument(path, "credentials", "token", func(label string) bool { return label == host })
}

// LockedProvider returns the version of the Google provider in a folder's lock file, or "".
func LockedProvider(folder string) string {
	return labelledArgument(filepath.Join(folder, ".terraform.lock.hcl"), "provider", "version", func(label string) bool {
		return strings.HasSuffix(label, "/hashicorp/google")
	})
}

func labelledArgument(path, blockType, name string, wanted func(label string) bool) string {
	body, err := parseFile(path)
	if err != nil {
		return ""
	}
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: blockType, LabelNames: []string{"label"}}}})
	for _, block := range content.Blocks {
		if wanted(block.Labels[0]) {
			return literalArgument(block, name)
		}
	}
	return ""
}
