package ignore

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
)

// A name is near a glob if the slips between them cost mostCost at most. A slip is a character that is wrong,
// missing or extra, or two that are swapped. A long word may have two slips, and a short one none but a swap.
const (
	mostCost = 2
	tooFar   = mostCost + 1

	shortestWordWithOneSlip  = 4
	shortestWordWithTwoSlips = 8
)

// alphabet is ASCII. Its last character stands for every other byte too.
const alphabet = unicode.MaxASCII + 1

// looseGlob measures how far names are from a glob. That is an edit distance in which a wildcard takes text for
// nothing. Each step is worked out once and kept, so that a further name takes one lookup for each character.
type looseGlob struct {
	symbols []rune
	// prices has the cost of a slip at each symbol, and after the last.
	prices []byte
	start  *progress
	known  map[string]*progress
	// effort counts the work so far, in lookups.
	effort int
}

// progress is how well the text so far fits each start of the glob.
type progress struct {
	// costs[i] is that of the first i symbols. midSwap[i] is the same if the text ends in symbol i+1, read too early.
	costs, midSwap []byte
	isHopeless     bool
	// asResource and asGroup are the costs of a name that ends here.
	asResource, asGroup byte
	next                [alphabet]*progress
}

func newLooseGlob(pattern string) *looseGlob {
	g := &looseGlob{known: map[string]*progress{}}
	for _, symbol := range parseGlob(pattern) {
		text := string(symbol)
		switch symbol {
		case anyText, anyCharacter:
			g.symbols, text = append(g.symbols, symbol), ""
		case firstItem:
			text = firstItemText
		}
		for _, b := range []byte(text) {
			g.symbols = append(g.symbols, rune(min(b, unicode.MaxASCII)))
		}
	}
	g.prices = pricesOf(g.symbols)
	costs := g.hopeless()
	costs[0] = 0
	g.start = g.settle(costs, g.hopeless())
	return g
}

func pricesOf(symbols []rune) []byte {
	endsWord := func(symbol rune) bool { return symbol < 0 || strings.ContainsRune(`./[]" `, symbol) }
	var prices []byte
	for {
		length := slices.IndexFunc(symbols, endsWord)
		if length < 0 {
			length = len(symbols)
		}
		price := byte(tooFar)
		if length >= shortestWordWithTwoSlips {
			price = mostCost / 2
		} else if length >= shortestWordWithOneSlip {
			price = mostCost
		}
		prices = append(prices, bytes.Repeat([]byte{price}, length+1)...) // what ends a word goes with it
		if length == len(symbols) {
			return prices
		}
		symbols = symbols[length+1:]
	}
}

func (g *looseGlob) hopeless() []byte { return bytes.Repeat([]byte{tooFar}, len(g.symbols)+1) }

// read returns the progress after a whole name.
func (g *looseGlob) read(name string) *progress {
	at := g.start
	for i := 0; i < len(name) && !at.isHopeless; i++ {
		character := min(name[i], unicode.MaxASCII)
		if at.next[character] == nil {
			at.next[character] = g.step(at, rune(character))
		}
		at = at.next[character]
		g.effort++
	}
	return at
}

func (g *looseGlob) step(from *progress, character rune) *progress {
	costs, midSwap := g.hopeless(), g.hopeless()
	for i, cost := range from.costs {
		costs[i] = min(costs[i], cost+g.prices[i]) // the glob lacks the character
	}
	for i, symbol := range g.symbols {
		cost := from.costs[i]
		switch symbol {
		case anyText:
			cost = from.costs[i+1]
		case anyCharacter, character:
		default:
			cost += g.prices[i]
		}
		costs[i+1] = min(costs[i+1], cost)
		if i > 0 && symbol == character && g.symbols[i-1] >= 0 {
			midSwap[i-1] = min(tooFar, from.costs[i-1]+min(g.prices[i-1], mostCost))
		}
		if i > 0 && g.symbols[i-1] == character {
			costs[i+1] = min(costs[i+1], from.midSwap[i-1])
		}
	}
	return g.settle(costs, midSwap)
}

// settle lets the text leave symbols out, and returns the one progress that has the resulting costs.
func (g *looseGlob) settle(costs, midSwap []byte) *progress {
	for i, symbol := range g.symbols {
		price := g.prices[i]
		if symbol == anyText {
			price = 0
		}
		costs[i+1] = min(costs[i+1], costs[i]+price)
	}
	g.effort += 4 * len(costs)
	key := string(costs) + string(midSwap)
	if g.known[key] != nil {
		return g.known[key]
	}
	p := &progress{costs: costs, midSwap: midSwap, isHopeless: min(slices.Min(costs), slices.Min(midSwap)) > mostCost}
	p.asResource, p.asGroup = costs[len(g.symbols)], costs[len(g.symbols)]
	for i, symbol := range g.symbols {
		if symbol == '.' { // what follows may be a field
			p.asResource = min(p.asResource, costs[i])
		}
		if slices.Equal(g.symbols[i:], []rune{'.', anyText}) {
			p.asGroup = min(p.asGroup, costs[i])
		}
	}
	g.effort += 8 * alphabet
	g.known[key] = p
	return p
}
