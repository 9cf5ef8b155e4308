package fix

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/edit/proof"
	"driftscan/internal/hclgen"
	"driftscan/internal/types/schema"
)

// replace puts a value in an expression's place.
func (s source) replace(old hclsyntax.Expression, want value.Value, refer referenceFor) proof.Edit {
	at := spanOf(old.Range())
	if s.syntax == inJSON && !json.Valid([]byte(s.text[at.start:at.end])) { // it is a part of a string
		return nil
	}
	if s.syntax == inHCL && len(s.commentsIn(at)) > 0 {
		return nil
	}
	if s.syntax != inYAML {
		want = inKindOf(old, want)
	}
	text := s.spell(want, refer, !s.isOneLine(at))
	if s.syntax == inYAML && at.start == at.end { // a key with nothing after it
		text = " " + text
	}
	return s.splice(at, indented(text, s.indentAt(at.start)))
}

// replaceInHeredoc changes the lines between a heredoc's markers, which stay. Only whole lines fit there.
func (s source) replaceInHeredoc(old hclsyntax.Expression, text string) proof.Edit {
	at := spanOf(old.Range())
	if s.syntax != inHCL || !strings.HasPrefix(s.text[at.start:], "<<") || !strings.HasSuffix(text, "\n") {
		return nil
	}
	lines := span{s.nextLine(at.start), s.lineStart(at.end - 1)}
	indent := ""
	if strings.HasPrefix(s.text[at.start:], "<<-") {
		indent = s.indentAt(lines.start)
	}
	return s.splice(lines, indented("\n"+tfconfig.EscapeTemplate(text), indent)[1:])
}

// replaceInString changes the text between a string's interpolations, which stay.
func (s source) replaceInString(old hclsyntax.Expression, text string) proof.Edit {
	quoted := s.spell(value.NewString(text), nil, false)
	return s.splice(spanOf(old.Range()), quoted[1:len(quoted)-1])
}

// inKindOf keeps a number a number and a string a string, where Terraform would convert either.
func inKindOf(old hclsyntax.Expression, want value.Value) value.Value {
	if template, ok := old.(*hclsyntax.TemplateExpr); ok && template.IsStringLiteral() {
		old = template.Parts[0]
	}
	literal, isLiteral := old.(*hclsyntax.LiteralValueExpr)
	number, isNumber := value.ParseNumber(want.Text())
	switch {
	case !isLiteral || !isNumber || number.Text() != want.Text():
		return want
	case literal.Val.Type() == cty.Number:
		return number
	case literal.Val.Type() == cty.String:
		return value.NewString(want.Text())
	default:
		return want
	}
}

// add gives a body an argument, an object an entry, or a tuple an item.
func (s source) add(holder hclsyntax.Node, key string, want value.Value, refer referenceFor) proof.Edit {
	if !s.hasPlainLines() {
		return nil
	}
	elements, whole := elementsOf(holder), spanOf(holder.Range())
	onSeveralLines := want.Kind() == value.Object && !s.isOneLine(whole)
	if len(elements) > 0 && key == "" {
		last := elements[len(elements)-1]
		onSeveralLines = !s.isOneLine(last.span)
		want = inKindOf(last.value, want)
	}
	text := s.spell(want, refer, onSeveralLines)
	if key != "" {
		text = s.entry(key, text)
	}
	return s.addText(holder, key == "", text)
}

// addText puts an element last in its holder.
func (s source) addText(holder hclsyntax.Node, isItem bool, text string) proof.Edit {
	elements, whole := elementsOf(holder), spanOf(holder.Range())
	body, isBody := holder.(*hclsyntax.Body)
	switch {
	case s.syntax == inJSON:
		return s.addToJSON(whole, text)
	case isBody:
		return s.addArgument(body, text)
	case s.syntax == inYAML && !strings.ContainsRune("[{", rune(s.text[whole.start])):
		if item := strings.TrimLeft(text, "\n"); isItem {
			text = strings.TrimSuffix(text, item) + "- " + indented(item, "  ")
		}
		return s.addLine(whole.end, strings.Repeat(" ", whole.start-s.lineStart(whole.start)), text)
	default:
		return s.addInBrackets(whole, elements, text)
	}
}

func (s source) addInBrackets(whole span, elements []element, text string) proof.Edit {
	isTuple := s.text[whole.start] == '['
	switch {
	case len(elements) == 0 && !s.isOneLine(whole):
		if isTuple {
			text += ","
		}
		return s.addLine(s.lineStart(s.lineStart(whole.end-1)-1), s.indentAt(whole.start)+"  ", text)
	case len(elements) == 0 && isTuple:
		return s.splice(whole, "["+text+"]")
	case len(elements) == 0:
		return s.splice(whole, "{ "+text+" }")
	}
	last := elements[len(elements)-1]
	hasComma := strings.HasPrefix(strings.TrimLeft(s.text[last.end:], " "), ",")
	switch {
	case s.isOneLine(span{last.end, whole.end}):
		return s.insert(last.end, ", "+indented(text, s.indentAt(last.end)))
	case hasComma:
		return s.addLine(last.end, s.indentAt(last.start), text+",")
	case !isTuple && s.syntax != inYAML:
		return s.addLine(last.end, s.indentAt(last.start), text)
	case s.lineEnd(last.end) == last.end:
		return s.insert(last.end, indented(",\n"+text, s.indentAt(last.start)))
	default:
		return proof.Join(s.addLine(last.end, s.indentAt(last.start), text), s.insert(last.end, ","))
	}
}

func (s source) addToJSON(whole span, text string) proof.Edit {
	inside := s.text[whole.start+1 : whole.end-1]
	end := whole.start + 1 + len(strings.TrimRight(inside, " \t\r\n"))
	switch {
	case strings.TrimSpace(inside) == "":
		return s.insert(end, text)
	case s.isOneLine(whole):
		return s.insert(end, ", "+text)
	default:
		return s.insert(end, indented(",\n"+text, s.indentAt(s.nextLine(whole.start))))
	}
}

func (s source) bracesOf(body *hclsyntax.Body) span {
	braces := spanOf(body.SrcRange)
	if s.text[braces.start] != '{' { // the body of a block with one argument on its line
		braces.start = strings.LastIndexByte(s.text[:braces.start], '{')
		braces.end += strings.IndexByte(s.text[braces.end:], '}') + 1
	}
	return braces
}

// spread puts a block of one line on several, with a text after what it has. gap goes between the two.
func (s source) spread(braces span, gap, text string) proof.Edit {
	if inside := strings.TrimSpace(s.text[braces.start+1 : braces.end-1]); inside != "" {
		text = inside + gap + text
	}
	return s.splice(braces, indented(indented("{\n"+text, "  ")+"\n}", s.indentAt(braces.start)))
}

// addArgument puts an argument after the last one that comes before any nested block.
func (s source) addArgument(body *hclsyntax.Body, text string) proof.Edit {
	if filepath.Ext(s.name) != ".tf" && filepath.Ext(s.name) != ".tofu" { // a file of values has no braces
		if filepath.Ext(s.name) == ".hcl" && len(body.Blocks) > 0 { // Terragrunt's inputs stand apart
			text = "\n" + text
		}
		if s.text != "" && !strings.HasSuffix(s.text, "\n") {
			return s.insert(len(s.text), "\n"+text)
		}
		return s.insert(len(s.text), text+"\n")
	}
	braces := s.bracesOf(body)
	if s.isOneLine(braces) {
		return s.spread(braces, "\n", text)
	}
	after, indent := braces.start, s.indentAt(braces.start)+"  "
	for _, argument := range elementsOf(body) {
		isAfterBlocks := len(body.Blocks) > 0 && argument.start > body.Blocks[0].Range().Start.Byte
		mayFollowIt := !isAfterBlocks || after == braces.start
		if mayFollowIt && argument.name != "depends_on" {
			after, indent = argument.end, s.indentAt(argument.start)
		}
	}
	return s.addLine(after, indent, text)
}

// addBlocks puts items after the others of their name, or else last but for lifecycle.
func (s source) addBlocks(body *hclsyntax.Body, field *schema.Field, items []value.Value, refer referrer) proof.Edit {
	if s.syntax == inJSON || field.Assigned {
		return s.add(body, field.Name, value.NewList(items...), nil)
	}
	var blocks []string
	for _, item := range items {
		blocks = append(blocks, hclgen.Block(field, item, refer.inField))
	}
	text := strings.Join(blocks, "\n\n")
	braces := s.bracesOf(body)
	if s.isOneLine(braces) {
		return s.spread(braces, "\n\n", text)
	}
	indent := s.indentAt(braces.start) + "  "
	isHere := func(block *hclsyntax.Block) bool { return block.Range().Filename == s.name }
	siblings := tfconfig.BlocksNamed(body, field.Name)
	if len(siblings) > 0 && isHere(siblings[0]) {
		last := siblings[len(siblings)-1].Range()
		return s.addLine(last.End.Byte, s.indentAt(last.Start.Byte), "\n"+text)
	}
	at := s.lineStart(braces.end - 1)
	lifecycle := tfconfig.BlocksNamed(body, "lifecycle")
	if len(lifecycle) > 0 && isHere(lifecycle[0]) {
		return s.insert(s.aboveComments(lifecycle[0].Range().Start.Byte), indent+indented(text, indent)+"\n\n")
	}
	if at == s.nextLine(braces.start) {
		return s.insert(at, indent+indented(text, indent)+"\n")
	}
	return s.insert(at, indented("\n"+text, indent)+"\n")
}

func (s source) removeBlock(block *hclsyntax.Block) proof.Edit {
	if s.syntax != inHCL || block.Range().Filename != s.name {
		return nil
	}
	return s.cut(spanOf(block.Range()))
}

// remove takes the argument, entry or item that has a value out of its holder.
func (s source) remove(holder hclsyntax.Node, written hclsyntax.Expression) proof.Edit {
	elements := elementsOf(holder)
	i := slices.IndexFunc(elements, func(e element) bool { return e.value == written })
	if i < 0 || !s.hasPlainLines() {
		return nil
	}
	at := elements[i].span
	if strings.HasPrefix(strings.TrimSpace(s.text[s.lineStart(at.start):at.start]), "-") && s.syntax == inYAML {
		at.start = s.lineStart(at.start) + len(s.indentAt(at.start))
	}
	after := strings.TrimLeft(s.text[at.end:], " ")
	before := strings.TrimRight(s.text[:at.start], " \t\r\n")
	mayEndInComma := s.syntax != inJSON && !s.isOneLine(span{len(before), at.start})
	switch {
	case strings.HasPrefix(after, ","):
		at.end = len(s.text) - len(after) + 1
	case strings.HasSuffix(before, ",") && !mayEndInComma:
		return s.splice(span{len(before) - 1, at.end}, "")
	}
	return s.cut(at)
}
