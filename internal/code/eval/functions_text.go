package eval

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"hash"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"go.yaml.in/yaml/v3"
)

// digests has Terraform's hash functions. Each also has a form for files, whose name starts with "file".
var digests = map[string]func(string) string{
	"md5":          digestWith(md5.New, hex.EncodeToString),
	"sha1":         digestWith(sha1.New, hex.EncodeToString),
	"sha256":       digestWith(sha256.New, hex.EncodeToString),
	"sha512":       digestWith(sha512.New, hex.EncodeToString),
	"base64sha256": digestWith(sha256.New, base64.StdEncoding.EncodeToString),
	"base64sha512": digestWith(sha512.New, base64.StdEncoding.EncodeToString),
}

func digestWith(newHash func() hash.Hash, spell func([]byte) string) func(string) string {
	return func(text string) string {
		h := newHash()
		_, _ = h.Write([]byte(text))
		return spell(h.Sum(nil))
	}
}

func textFunctions() map[string]function.Function {
	all := map[string]function.Function{
		"startswith":  textTest(strings.HasPrefix),
		"endswith":    textTest(strings.HasSuffix),
		"strcontains": textTest(strings.Contains),
		"basename":    textChange(path.Base),
		"dirname":     textChange(path.Dir),
		"timecmp":     define(compareTimes, cty.String, cty.String),
	}
	for name, digest := range digests {
		all[name] = textChange(digest)
	}
	return all
}

func textTest(test func(text, part string) bool) function.Function {
	return define(func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(test(args[0].AsString(), args[1].AsString())), nil
	}, cty.String, cty.String)
}

func textChange(change func(string) string) function.Function {
	return define(func(args []cty.Value) (cty.Value, error) {
		return cty.StringVal(change(args[0].AsString())), nil
	}, cty.String)
}

// replace takes what stands between slashes for a regular expression.
func replace(args []cty.Value) (cty.Value, error) {
	old := args[1].AsString()
	if len(old) > 1 && strings.HasPrefix(old, "/") && strings.HasSuffix(old, "/") {
		return stdlib.RegexReplace(args[0], cty.StringVal(old[1:len(old)-1]), args[2])
	}
	return stdlib.Replace(args[0], args[1], args[2])
}

func compareTimes(args []cty.Value) (cty.Value, error) {
	first, firstErr := time.Parse(time.RFC3339, args[0].AsString())
	second, secondErr := time.Parse(time.RFC3339, args[1].AsString())
	if firstErr != nil || secondErr != nil {
		return cty.NilVal, errArgument
	}
	return cty.NumberIntVal(int64(first.Compare(second))), nil
}

var hugeWidth = regexp.MustCompile(`%[-+# 0]*\d*\.?\d{6}`)

func hasHugeWidth(args []cty.Value) bool { return hugeWidth.MatchString(textOf(args[0])) }

// multipliesTooFar is for a separator or an indent, which is repeated for each part of the other arguments.
func multipliesTooFar(args []cty.Value) bool {
	repeated, times := float64(len(textOf(args[0]))), 0
	if args[0].Type() == cty.Number {
		repeated = toValue(args[0]).Float()
	}
	for _, arg := range args[1:] {
		if arg.Type() == cty.String {
			times += strings.Count(textOf(arg), "\n") + 1
		}
		times += lengthOf(unmarked(arg))
	}
	return repeated*float64(times) > maxTextLength
}

func replacesTooMuch(args []cty.Value) bool {
	return len(textOf(args[0]))*len(textOf(args[2])) > 16*maxTextLength
}

// isTooDeep spares cty's decoders, which recurse without a limit. JSON is YAML too, and this parser has one.
func isTooDeep(args []cty.Value) bool {
	const shallowBelow = 20_000 // bytes
	text := textOf(args[0])
	if len(text) < shallowBelow {
		return false
	}
	err := yaml.Unmarshal([]byte(text), new(yaml.Node))
	return err != nil && !json.Valid([]byte(text))
}

// expandsTooFar weighs a document before its aliases are spelled out, each of which may hold many more.
func expandsTooFar(args []cty.Value) bool {
	var document yaml.Node
	if yaml.Unmarshal([]byte(textOf(args[0])), &document) != nil {
		return isTooDeep(args)
	}
	weights := map[*yaml.Node]int{}
	var weightOf func(node *yaml.Node) int
	weightOf = func(node *yaml.Node) int {
		if node.Alias != nil {
			return weights[node.Alias] // an anchor comes first
		}
		weight := 1 + len(node.Value)/bytesPerPart
		for _, child := range node.Content {
			weight = min(weight+weightOf(child), 2*maxWeight)
		}
		weights[node] = weight
		return weight
	}
	return weightOf(&document) >= 2*maxWeight // keys count here too
}
