package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// maxAliased is about the most bytes that aliases may repeat.
const maxAliased = 1 << 20

// parseYAML returns the top node of the file's one document, or nil if it has none.
func parseYAML(content []byte) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	var top *yaml.Node
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF):
			return top, nil
		case err != nil:
			return nil, explain(err, content)
		case len(document.Content) == 0 || isNull(document.Content[0]):
			continue
		case top != nil:
			return nil, fmt.Errorf("a second YAML document starts at line %d: merge the two", document.Line)
		}
		top = document.Content[0]
		left := maxAliased
		if !aliasesFit(top, false, &left) {
			return nil, fmt.Errorf("its aliases repeat more than the limit of %d MiB: use fewer", maxAliased>>20)
		}
	}
}

// isNull goes by the kind too, since a file may give any tag to any node.
func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.Tag == "!!null" }

// explain adds the likely cause to a syntax error, since the library's words seldom give it.
func explain(syntaxErr error, content []byte) error {
	lines := strings.Split(string(content), "\n")
	garbled := slices.IndexFunc(lines, isNotUTF8)
	if garbled >= 0 {
		return fmt.Errorf("line %d is not UTF-8: save the file as UTF-8", garbled+1)
	}
	advice := "check the indentation, and quote any value that starts with * or ! or has a colon"
	tabbed := slices.IndexFunc(lines, isIndentedWithTab)
	if tabbed >= 0 {
		advice = fmt.Sprintf("line %d is indented with a tab, so use spaces there", tabbed+1)
	}
	return fmt.Errorf("it is not valid YAML (%s): %s", strings.TrimPrefix(syntaxErr.Error(), "yaml: "), advice)
}

func isNotUTF8(line string) bool { return !utf8.ValidString(line) }

func isIndentedWithTab(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " "), "\t") }

// aliasesFit takes the size of all that aliases stand for from left, and stops once that is used up.
func aliasesFit(node *yaml.Node, isAliased bool, left *int) bool {
	const nodeSize = 8
	if node.Alias != nil {
		node, isAliased = node.Alias, true
	}
	if isAliased {
		*left -= nodeSize + len(node.Value)
	}
	for _, child := range node.Content {
		if *left < 0 || !aliasesFit(child, isAliased, left) {
			return false
		}
	}
	return *left >= 0
}
