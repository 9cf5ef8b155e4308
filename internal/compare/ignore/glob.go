package ignore

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// The symbols of a glob are its characters, and these.
const (
	anyText rune = -1 - iota
	anyCharacter
	// firstItem is "[0]". An address must have it there, while a field may leave it out.
	firstItem
)

const firstItemText = "[0]"

// parseGlob takes * for any text, dots and slashes too, and ? for any one character.
// A backslash takes the next character as it is.
func parseGlob(glob string) []rune {
	var symbols []rune
	for glob != "" {
		symbol, rest := nextSymbol(glob)
		switch {
		case symbol == '\\' && rest == "":
			return symbols
		case symbol == '\\':
			symbol, rest = nextSymbol(rest)
		case symbol == '*':
			symbol = anyText
		case symbol == '?':
			symbol = anyCharacter
		}
		if symbol != anyText || len(symbols) == 0 || symbols[len(symbols)-1] != anyText {
			symbols = append(symbols, symbol)
		}
		glob = rest
	}
	return symbols
}

func nextSymbol(text string) (symbol rune, rest string) {
	if rest, ok := strings.CutPrefix(text, firstItemText); ok {
		return firstItem, rest
	}
	symbol, size := utf8.DecodeRuneInString(text)
	return symbol, text[size:]
}

// literalPrefix returns the plain text that a glob starts with, and whether that is all of it.
func literalPrefix(symbols []rune) (prefix string, whole bool) {
	end := slices.IndexFunc(symbols, func(symbol rune) bool { return symbol < 0 })
	if end < 0 {
		return string(symbols), true
	}
	return string(symbols[:end]), false
}

// globTree holds globs by their symbols, so that those with the same start share a branch.
// One pass over a name tries them all, and spends nothing on a branch that the name has left.
type globTree struct {
	symbol   rune
	children []*globTree
	// rules are those whose glob ends here.
	rules []*compiled
	// furtherLabels is set where a glob for a label's value ends.
	furtherLabels *labelTree
}

// placeFor returns where a glob ends, and adds the way there.
func (t *globTree) placeFor(symbols []rune) *globTree {
	for _, symbol := range symbols {
		i := slices.IndexFunc(t.children, func(child *globTree) bool { return child.symbol == symbol })
		if i < 0 {
			i = len(t.children)
			t.children = append(t.children, &globTree{symbol: symbol})
		}
		t = t.children[i]
	}
	return t
}

// cursor is every place in a globTree that the text so far leads to.
type cursor []*globTree

func (t *globTree) start() cursor { return cursor(nil).enter(t, false) }

// enter adds a place, and those after it that need no text.
func (c cursor) enter(place *globTree, inField bool) cursor {
	mayBeEnteredTwice := place.symbol == anyText || inField
	if mayBeEnteredTwice && slices.Contains(c, place) {
		return c
	}
	c = append(c, place)
	for _, child := range place.children {
		// "*[0]" at the end means an instance. Left out, it would match every field of every instance.
		isInstanceKey := place.symbol == anyText && len(child.rules) > 0
		isOptionalIndex := child.symbol == firstItem && inField && !isInstanceKey
		if child.symbol == anyText || isOptionalIndex {
			c = c.enter(child, inField)
		}
	}
	return c
}

// read returns the cursor after more text, and leaves c as it is.
func (c cursor) read(text string, inField bool) cursor {
	current := slices.Clone(c)
	var next cursor
	for text != "" && len(current) > 0 {
		var symbol rune
		symbol, text = nextSymbol(text)
		for _, place := range current {
			if place.symbol == anyText {
				next = next.enter(place, inField)
			}
			for _, child := range place.children {
				if child.symbol == symbol || child.symbol == anyCharacter {
					next = next.enter(child, inField)
				}
			}
		}
		current, next = next, current[:0]
	}
	return current
}

// rules returns those whose glob matches the text so far.
func (c cursor) rules() []*compiled {
	var rules []*compiled
	for _, place := range c {
		rules = append(rules, place.rules...)
	}
	return rules
}
