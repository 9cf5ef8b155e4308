package tfconfig

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"driftscan/internal/base/value"
)

// HCL's parsers recurse without a limit, and a stack overflow cannot be recovered from. So a file is measured first.
const (
	maxFileSize = 64 << 20
	// maxDepth counts brackets, blocks and templates, and each operator of a chain.
	maxDepth = 2000
	// maxPunctuation bounds the memory that a file's tokens take.
	maxPunctuation = 5_000_000
	// maxNumberLength bounds the time that a number takes to read.
	maxNumberLength = 1000

	validateAdvice = "mend it until `terraform validate` passes"
)

var (
	errTooDeep    = fmt.Errorf("it is nested or chained more than %d levels deep: split the expression", maxDepth)
	errLongNumber = fmt.Errorf("a number is longer than the limit of %d digits", maxNumberLength)
)

// ParseExpression reads one expression, such as a variable's value from the command line.
func ParseExpression(source []byte, name string) (hclsyntax.Expression, error) {
	if _, err := measureNative(source); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	expression, problems := hclsyntax.ParseExpression(source, name, hcl.InitialPos)
	return expression, firstProblem(problems)
}

// ParseTemplate reads a template that starts at a position of a file.
func ParseTemplate(source []byte, path string, start hcl.Pos) (hclsyntax.Expression, error) {
	tokens, _ := hclsyntax.LexTemplate(source, path, start) // the parser reports the same faults
	if line, err := measureTokens(tokens); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", path, line, err)
	}
	template, problems := hclsyntax.ParseTemplate(source, path, start)
	return template, firstProblem(problems)
}

// IsValid reports whether a text can be parsed as a file of that name.
func IsValid(name, text string) bool {
	_, err := parse(name, []byte(text))
	return err == nil
}

func parse(path string, source []byte) (hcl.Body, error) {
	if countPunctuation(source) > maxPunctuation {
		const tooMuch = "%s: it has more than the limit of %d brackets, operators and lines: split the file"
		return nil, fmt.Errorf(tooMuch, path, maxPunctuation)
	}
	isJSON := strings.HasSuffix(path, ".json")
	measure := measureNative
	if isJSON {
		measure = measureJSON
	}
	if line, err := measure(source); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", path, line, err)
	}
	var file *hcl.File
	var problems hcl.Diagnostics
	if isJSON {
		file, problems = hcljson.Parse(source, path)
	} else {
		file, problems = hclsyntax.ParseConfig(source, path, hcl.InitialPos)
	}
	return file.Body, firstProblem(problems)
}

// firstProblem leaves the detail out, which can quote the code.
func firstProblem(problems hcl.Diagnostics) error {
	if !problems.HasErrors() {
		return nil
	}
	return fmt.Errorf("%s: %s: %s", problems[0].Subject, problems[0].Summary, validateAdvice)
}

func countPunctuation(source []byte) int {
	count := 0
	for _, mark := range []byte("[({,!-+*%?<>&|\n") {
		count += bytes.Count(source, []byte{mark})
	}
	return count
}

// measureJSON returns the first line that is past a limit, and why.
func measureJSON(source []byte) (line int, err error) {
	decoder := jsontext.NewDecoder(bytes.NewReader(source), value.Lenient...)
	for err == nil {
		var token jsontext.Token
		token, err = decoder.ReadToken()
		switch {
		case errors.Is(err, io.EOF):
			return 0, nil
		case err != nil: // HCL's parser would go on past the fault, to any depth
			err = errors.New("it is not valid JSON: " + validateAdvice)
		case decoder.StackDepth() > maxDepth:
			err = errTooDeep
		case token.Kind() == '0' && len(token.String()) > maxNumberLength:
			err = errLongNumber
		}
	}
	return 1 + bytes.Count(source[:decoder.InputOffset()], []byte("\n")), err
}

var closers = map[hclsyntax.TokenType]hclsyntax.TokenType{
	hclsyntax.TokenOBrace:          hclsyntax.TokenCBrace,
	hclsyntax.TokenOBrack:          hclsyntax.TokenCBrack,
	hclsyntax.TokenOParen:          hclsyntax.TokenCParen,
	hclsyntax.TokenOQuote:          hclsyntax.TokenCQuote,
	hclsyntax.TokenOHeredoc:        hclsyntax.TokenCHeredoc,
	hclsyntax.TokenTemplateInterp:  hclsyntax.TokenTemplateSeqEnd,
	hclsyntax.TokenTemplateControl: hclsyntax.TokenTemplateSeqEnd,
}

// operators each add a level to an expression's tree. An index does too.
var operators = []hclsyntax.TokenType{
	hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenPlus, hclsyntax.TokenStar, hclsyntax.TokenSlash,
	hclsyntax.TokenPercent, hclsyntax.TokenAnd, hclsyntax.TokenOr, hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual,
	hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq, hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq,
	hclsyntax.TokenQuestion, hclsyntax.TokenOBrack,
}

// level is an open bracket, block or template.
type level struct {
	closer hclsyntax.TokenType
	// start is the depth just inside it, and depth adds the operators of its current expression.
	start, depth int
}

// measureNative returns the first line that is past a limit, and why.
func measureNative(source []byte) (line int, err error) {
	tokens, _ := hclsyntax.LexConfig(source, "", hcl.InitialPos) // the parser reports the same faults
	return measureTokens(tokens)
}

func measureTokens(tokens hclsyntax.Tokens) (line int, err error) {
	tokens = slices.DeleteFunc(tokens, func(token hclsyntax.Token) bool {
		return token.Type == hclsyntax.TokenNewline || token.Type == hclsyntax.TokenComment
	})
	open := []level{{}}
	for i, token := range tokens {
		inner := &open[len(open)-1]
		switch {
		case token.Type == inner.closer && len(open) > 1:
			open = open[:len(open)-1]
		case token.Type == hclsyntax.TokenComma || token.Type == hclsyntax.TokenEqual:
			inner.depth = inner.start
		case token.Type == hclsyntax.TokenTemplateControl:
			inner.depth = max(inner.start, inner.depth+directiveDepth[string(tokens[i+1].Bytes)])
		case token.Type == hclsyntax.TokenNumberLit && len(token.Bytes) > maxNumberLength:
			return token.Range.Start.Line, errLongNumber
		case slices.Contains(operators, token.Type):
			inner.depth++
		}
		if closer, opens := closers[token.Type]; opens {
			open = append(open, level{closer: closer, start: inner.depth + 1, depth: inner.depth + 1})
		}
		if open[len(open)-1].depth > maxDepth {
			return token.Range.Start.Line, errTooDeep
		}
	}
	return 0, nil
}

var directiveDepth = map[string]int{"if": 1, "for": 1, "endif": -1, "endfor": -1}
