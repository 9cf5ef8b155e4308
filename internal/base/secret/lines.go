package secret

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// setting finds a name and the start of its value, in HCL, JSON, YAML, a script or a command line.
	setting = regexp.MustCompile(`(?:([\w.-]+)\\?["']?\s*[=:]|(--?[A-Za-z][\w.-]*)\\?["']?[\s,])\s*`)
	literal = regexp.MustCompile(`^(?:\\?"((?:\\.|[^"\\])*)|'([^']*)|([^\s,{}\[\]]+))`)
	// reference names a value that is written elsewhere.
	reference = regexp.MustCompile(`^(?:(?:var|local|module|data|each|[a-z0-9]+_\w+)\.[a-z_][\w.\[\]"*-]*|` +
		`\$\{[^}]*\}?|\$\w*|null|string|number|bool)$`)
	// opening is a value that goes on below: nothing yet, a bracket, or YAML's mark of a text.
	opening  = regexp.MustCompile(`^(?:[|>][+\d-]*|.*[\[{(])?\s*(?:#.*)?$`)
	heredoc  = regexp.MustCompile(`<<-?["']?(\w+)`)
	variable = regexp.MustCompile(`^\s*(?:variable|output)\s+"?([\w-]+)`)
	// lastFlag is one whose value is the next item of a list.
	lastFlag = regexp.MustCompile(`[\s"'\[](--?[A-Za-z][\w.-]*)["']?[\s,\\]*$`)
)

// reach is how many lines may lie between a name and the value beside it.
const reach = 2

// Lines returns the lines of a file of any syntax that show a secret by its name or its form, without their indents.
// It takes a whole file, since the name may stand far above.
func Lines(file string) map[string]bool {
	lines := strings.FieldsFunc(file, func(r rune) bool { return r == '\n' || r == '\r' })
	found := map[string]bool{}
	for i := 0; i < len(lines); i++ {
		first, last := secretAround(lines, i)
		for _, line := range lines[max(first, 0):min(last+1, len(lines))] {
			if strings.Trim(line, " \t{}[](),") != "" {
				found[strings.TrimSpace(line)] = true
			}
		}
		if first == i && last > i+reach { // a nested value, of which all has been taken
			i = last
		}
	}
	return found
}

// secretAround returns the range of the lines that one line shows to be secret. It is empty if last is before first.
func secretAround(lines []string, i int) (first, last int) {
	line := lines[i]
	if match := variable.FindStringSubmatch(line); match != nil && isSecretName(match[1]) {
		return i, endOfNested(lines, i)
	}
	first, last = i, i-1
	if Evident(line) {
		last = i
	}
	if match := lastFlag.FindStringSubmatch(line); match != nil && isSecretName(match[1]) {
		last = i + 1
	}
	for _, at := range setting.FindAllStringSubmatchIndex(line, -1) {
		name, rest := line[max(at[2], at[4]):max(at[3], at[5])], line[at[1]:]
		text, isQuoted := literalAt(rest)
		opensMore := heredoc.MatchString(rest) || opening.MatchString(rest)
		switch {
		case isSecretName(name) && opensMore:
			return i, max(last, endOfNested(lines, i))
		case isReference(text, isQuoted):
		case isNameOfPair(name) && isSecretName(text): // as in name = "DB_PASSWORD", with its value beside it
			return i - reach, max(i+reach, endOfNested(lines, min(i+1, len(lines)-1)))
		case isSecretValue(name, rest):
			last = max(last, i)
		}
	}
	return first, last
}

func isReference(text string, isQuoted bool) bool {
	isCode := !isQuoted || strings.HasPrefix(text, "${")
	return isCode && reference.MatchString(text)
}

// isSecretValue takes the code that follows a name.
func isSecretValue(name, code string) bool {
	text, isQuoted := literalAt(code)
	isCollection := strings.HasPrefix(code, "[") || strings.HasPrefix(code, "{")
	switch {
	case isQuoted && Likely(name, text):
		return true
	case isCollection && isSecretName(name):
		return true
	case isBareText(text) && namedLikeOne(name, text):
		return true
	default:
		return Named(name, text)
	}
}

// isBareText tells an unquoted text, as YAML and scripts have them, from HCL's calls and short names.
func isBareText(text string) bool {
	const shortest = 6
	return len(text) >= shortest && !strings.Contains(text, "(")
}

func isNameOfPair(name string) bool {
	return slices.Contains([]string{"name", "key", "header_name"}, strings.ToLower(name))
}

func literalAt(code string) (text string, isQuoted bool) {
	match := literal.FindStringSubmatch(code)
	if match == nil {
		return "", false
	}
	return match[1] + match[2] + match[3], match[3] == ""
}

// endOfNested returns the last line of the heredoc, the block or the YAML value that a line opens.
func endOfNested(lines []string, start int) int {
	marker := heredoc.FindStringSubmatch(lines[start])
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	for i := start + 1; i < len(lines); i++ {
		text := strings.TrimSpace(lines[i])
		deeper := indent(lines[i]) - indent(lines[start])
		isItemOfList := deeper == 0 && strings.HasPrefix(text, "- ")
		isInside := text == "" || deeper > 0 || isItemOfList
		if marker != nil {
			isInside = text != marker[1]
		}
		if !isInside {
			return i - 1
		}
	}
	return len(lines) - 1
}
