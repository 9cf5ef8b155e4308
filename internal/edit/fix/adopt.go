package fix

import (
	"math"
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/compare/scan"
	"driftscan/internal/compare/stray"
	"driftscan/internal/edit/proof"
	"driftscan/internal/hclgen"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// adopting is the goal that the code has an instance with a stray's name and live values.
//
// Its first edit brings an instance of that name. From then on it keeps the live values, as for any resource.
type adopting struct {
	*adoption
	*stray.Stray
	stack int
	// root is its type's schema in the stack's provider, and name is for a block of its own.
	root *schema.Field
	name string
	// byProvider is there if its type has no reader. Code then stands for it only once it has all its values.
	byProvider *hclgen.Imported
	// isWritten is set if the code had it from the start, so that it can go nowhere else.
	isWritten bool
	// parent must be in the code first. Those that are awaited should be, so that a block can refer to them.
	parent    *adopting
	awaited   []*adopting
	isWaiting bool

	// isBarred has the blocks in which it could not be given its values, and whyBarred the reason for the last.
	isBarred  map[string]bool
	whyBarred string
	// lastTried is the block that it is in now.
	lastTried string
	// whyNoBlock says why it can have no block of its own, which tells a person more than any objection to an entry.
	whyNoBlock string
	// needed has the dotted paths that its entry must set, and lacked those that were added to the entry afterwards.
	needed, lacked []string

	compared recent[*eval.Instance, *drifted]
}

// absent is what remains to do while the code has no instance that could become the stray.
const absent = math.MaxInt

// Stack implements proof.Goal.
func (g *adopting) Stack() int { return g.stack }

// Address implements proof.Goal.
func (g *adopting) Address() string { return "" }

func (g *adopting) object() catalog.Object {
	if g.byProvider != nil {
		return catalog.Object{ID: g.ID, Data: g.byProvider.Live}
	}
	return *g.Live
}

func (g *adopting) importID() string {
	if g.byProvider != nil {
		return g.byProvider.ImportID
	}
	return hclgen.ImportID(g.ID, g.providers[g.stack])
}

func (g *adopting) instanceIn(version *proof.Version) *eval.Instance {
	if instances := g.in(version, g.stack)[g.Stray]; len(instances) > 0 {
		return instances[0]
	}
	return nil
}

// against holds an instance against the stray as if that had been imported.
func (g *adopting) against(instance *eval.Instance, code *eval.Evaluation) *drifted {
	const mostKept = 2
	return g.compared.get(instance, mostKept, func() *drifted {
		imported, compared := g.Against(instance, code, g.root)
		compared.Mismatches = fixable(compared.Mismatches)
		// What the object risks has been asked about, but not what it risks beyond code that was there.
		options := Options{KeepRisky: !g.isWritten || g.keepRisky}
		return &drifted{Result: &scan.Result{Result: imported, Code: compared}, options: options, stack: g.stack}
	})
}

// Remaining implements proof.Goal. An instance with a value that is not known proves nothing.
func (g *adopting) Remaining(version *proof.Version) int {
	instance := g.instanceIn(version)
	switch {
	case instance == nil:
		return absent
	case g.byProvider != nil:
		return 0
	}
	r := g.against(instance, version.Stack(g.stack))
	chooser := hclgen.Chooser{Type: g.ID.Type, Schema: g.root}
	switch {
	case g.isWritten:
		return distance(r.Code.Mismatches)
	case len(r.Code.Unevaluated) > 0 || r.Code.IsRenamed || g.wouldResetSecret(instance):
		return absent
	default:
		return distance(r.Code.Mismatches) + chooser.Faults(instance.Arguments)
	}
}

// wouldResetSecret reports whether an instance sets a secret that cannot be read back, such as a user's password.
func (g *adopting) wouldResetSecret(instance *eval.Instance) bool {
	return slices.ContainsFunc(instance.Arguments.Members(), func(argument value.Member) bool {
		field := g.root.Find(strings.TrimSuffix(argument.Name, "_wo"))
		isSaid := !argument.Value.IsEmpty() || argument.Value.Kind() == value.Unknown
		return field != nil && field.Sensitive && isSaid && g.Attributes().Get(field.Name).IsEmpty()
	})
}

// Propose implements proof.Goal.
func (g *adopting) Propose(version *proof.Version) []proof.Proposal {
	if g.Remaining(version) < absent {
		return g.proposeValues(version)
	}
	if g.parent != nil && g.parent.Remaining(version) == absent {
		return []proof.Proposal{{Refusal: "it stays out with " + g.parent.ID.String()}}
	}
	p := proposer{id: g.ID, root: g.root, version: version}
	g.proposeEntries(&p)
	isAbsent := func(other *adopting) bool { return other.Remaining(version) == absent }
	if g.isWaiting = slices.ContainsFunc(g.awaited, isAbsent); g.isWaiting {
		return append(p.proposals, proof.Proposal{Refusal: "what it refers to is not in the code"})
	}
	p.proposals = slices.DeleteFunc(p.proposals, func(proposal proof.Proposal) bool { return proposal.Edit == nil })
	g.proposeBlock(&p)
	return p.proposals
}

// proposeValues leaves the first value that differs to the goal that keeps one.
func (g *adopting) proposeValues(version *proof.Version) []proof.Proposal {
	instance := g.instanceIn(version)
	r := g.against(instance, version.Stack(g.stack))
	g.lastTried = tfstate.BlockAddress(instance.Address)
	if len(r.Code.Mismatches) == 0 {
		return []proof.Proposal{{Refusal: refusedByProvider}}
	}
	for _, m := range r.Code.Mismatches {
		if path := widen(m).Path.Dotted(); !slices.Contains(g.lacked, path) {
			g.lacked = append(g.lacked, path)
		}
	}
	return newKeeping(r, r.Code.Mismatches[0], nil).Propose(version)
}

// learn first solves for all that its entry lacked, which also puts that in its neighbours' order.
// If it is still stuck, it bars the block.
func (g *adopting) learn(edited *proof.Version, why string) bool {
	tried, lacked := g.lastTried, g.lacked
	g.lastTried, g.lacked = "", nil
	if instance := g.instanceIn(edited); instance != nil { // another's edit may have brought it
		tried = tfstate.BlockAddress(instance.Address)
	}
	switch {
	case len(lacked) > 0 && g.needed == nil:
		g.needed = lacked
		return true
	case why != "" && tried != "" && !g.isBarred[tried]:
		g.isBarred[tried], g.whyBarred = true, why
		return true
	default:
		return false
	}
}

// referredTo returns the goals for the strays of other types, in the same stack, that this one's arguments name.
func (g *adopting) referredTo(byName map[string][]*adopting) []*adopting {
	var found []*adopting
	eachSettableString(g.root, g.Attributes(), func(field *schema.Field, text string) {
		for _, other := range byName[text[strings.LastIndexAny(text, "/:")+1:]] {
			if other.stack == g.stack && g.mayReferTo(other.ID.Type, field, text) {
				found = append(found, other)
			}
		}
	})
	return found
}

func (g *adopting) mayReferTo(t *catalog.Type, field *schema.Field, text string) bool {
	switch {
	case t == g.ID.Type:
		return false
	case g.byProvider != nil && strings.Contains(text, "projects/"):
		return true
	default:
		isOfType := func(candidate string) bool { return strings.HasPrefix(candidate, t.Name+".") }
		return slices.ContainsFunc(g.ID.Type.Attribute(field.Path).RefersTo, isOfType)
	}
}

func eachSettableString(field *schema.Field, v value.Value, visit func(*schema.Field, string)) {
	switch v.Kind() {
	case value.String:
		visit(field, v.Text())
	case value.Object:
		for _, inner := range field.Fields {
			if inner.Settable() {
				eachSettableString(inner, v.Get(inner.Name), visit)
			}
		}
	default:
		for _, item := range v.Items() {
			eachSettableString(field, item, visit)
		}
	}
}
