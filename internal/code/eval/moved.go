package eval

import (
	"maps"
	"slices"
	"strings"

	"driftscan/internal/code/tfconfig"
	"driftscan/internal/state/tfstate"
)

// The moved and removed blocks, which say how the code's addresses relate to the state's.

// applyMoves gives each of the state's objects the address that it will have after the moved blocks.
func (e *Evaluation) applyMoves() {
	e.stored, e.moved = map[string]string{}, map[string]string{}
	moves := map[*tfconfig.Called][]move{}
	for _, original := range slices.Sorted(maps.Keys(e.Objects)) {
		address := original
		const longestChain = 100 // of moves, which only a cycle passes
		for range longestChain {
			next := movedOnce(e.Config.Root(), address, moves)
			if next == address || e.Objects[next] != nil { // Terraform moves nothing onto what is there
				break
			}
			address = next
		}
		e.stored[address], e.moved[original] = original, address
	}
}

type move struct{ from, to string }

// movedOnce applies the first moved block that is about an address, in the module or in one that it calls.
func movedOnce(code *tfconfig.Called, address string, moves map[*tfconfig.Called][]move) string {
	if _, isRead := moves[code]; !isRead {
		moves[code] = movesIn(code)
	}
	for _, m := range moves[code] {
		rest := strings.TrimPrefix(address, m.from)
		namesInstance := strings.HasSuffix(m.from, "]") || strings.HasSuffix(m.to, "]")
		isOtherInstance := namesInstance && strings.HasPrefix(rest, "[")
		if IsWithin(address, m.from) && !isOtherInstance && !IsWithin(address, m.to) {
			return m.to + rest
		}
	}
	steps := strings.SplitN(tfstate.BlockAddress(address), ".", 3)
	if len(steps) < 3 || steps[0] != "module" || code.Call(steps[1]) == nil {
		return address
	}
	call := address[:endOfCall(address)]
	return call + movedOnce(code.Call(steps[1]), address[len(call):], moves)
}

func movesIn(code *tfconfig.Called) []move {
	var moves []move
	for _, block := range code.Declarations().Moved {
		from, to := block.Body.Attributes["from"], block.Body.Attributes["to"]
		if from != nil && to != nil && addressIn(from.Expr) != "" {
			moves = append(moves, move{addressIn(from.Expr), addressIn(to.Expr)})
		}
	}
	return moves
}

// storedAs returns the state's address for an instance, or "". Adding or dropping count moves the first by itself.
func (e *Evaluation) storedAs(block, suffix string) string {
	found := e.stored[block+suffix]
	switch {
	case found == "" && suffix == "":
		return e.stored[block+"[0]"]
	case found == "" && suffix == "[0]":
		return e.stored[block]
	default:
		return found
	}
}

// IsRemoved reports whether a removed block is about a state's address, in any module on the way to it.
func (e *Evaluation) IsRemoved(stateAddress string) bool {
	code, steps := e.Config.Root(), strings.Split(tfstate.BlockAddress(stateAddress), ".")
	for code != nil {
		for _, block := range code.Declarations().Removed {
			from := block.Body.Attributes["from"]
			if from != nil && IsWithin(strings.Join(steps, "."), addressIn(from.Expr)) {
				return true
			}
		}
		if len(steps) <= 2 || steps[0] != "module" {
			break
		}
		code, steps = code.Call(steps[1]), steps[2:]
	}
	return false
}

// Vacated returns the addresses that the root module's moved and removed blocks say are no longer in use.
func (e *Evaluation) Vacated() []string {
	var addresses []string
	for _, block := range slices.Concat(e.root.declared.Moved, e.root.declared.Removed) {
		if from := block.Body.Attributes["from"]; from != nil {
			addresses = append(addresses, addressIn(from.Expr))
		}
	}
	return addresses
}

func (e *Evaluation) pendingMoves() []string {
	var addresses []string
	for from, to := range e.moved {
		if from != to {
			addresses = append(addresses, from, to)
		}
	}
	slices.Sort(addresses)
	return addresses
}
