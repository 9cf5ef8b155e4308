package tfstate

import (
	"regexp"
	"strings"

	"driftscan/internal/base/value"
)

var instanceKey = regexp.MustCompile(`\[(?:\d+|"(?:\\.|[^"\\])*")\]`)

// BlockAddress returns an instance's address without its keys, which is that of its resource block.
func BlockAddress(address string) string { return instanceKey.ReplaceAllString(address, "") }

// An address is HCL, in which these would start a template.
var keyEscaper = strings.NewReplacer("${", "$${", "%{", "%%{")

// KeySuffix returns how an address ends for an instance's key, such as [0] or ["web"].
func KeySuffix(key value.Value) string { return "[" + keyEscaper.Replace(key.String()) + "]" }
