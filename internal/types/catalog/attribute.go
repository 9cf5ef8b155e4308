package catalog

import (
	"maps"
	"regexp"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/types/convert"
)

// Attributes has a type's attributes and blocks by dotted schema path, such as "node_config.taint".
type Attributes map[string]Attribute

// Attribute is all that reports and generated code need to know of an attribute or block, beyond its schema.
// Its zero value is read from the API's field of the same name in camelCase, and compared as it is.
type Attribute struct {
	// How it is read.

	// From is a dotted API path below the enclosing block's object, or below the resource if it starts with "/".
	// "." is the enclosing block's object itself.
	From    string
	Convert convert.Func
	// KeptWithout is an API path like From. Where it is absent, the provider keeps the state's value.
	KeptWithout string
	// Never says why the provider does not read it back.
	Never string
	// EvenEmpty keeps a block whose object is {}, in a type that otherwise drops those.
	EvenEmpty bool
	// Holds names the type of the resources that a block holds inline. That type's definition applies inside it.
	Holds string
	// Retired is the last embedded release that has it, if the newest does not. It counts for the states that have it.
	Retired string

	// How it is compared.

	// Key names the attribute by which the items of a repeated block are paired.
	// Without one they pair by content, and then by position.
	Key string
	// KeyForm brings the spellings of a key into one.
	KeyForm func(string) string
	// Ordered and Unordered say whether a list's order means anything to the service. Every list needs one.
	Ordered, Unordered bool
	// Switch marks a block that means something by being there, even empty.
	Switch bool
	// Compared marks a computed attribute that is compared all the same.
	Compared bool
	// Entries takes apart a string that holds a document, so that it is compared entry by entry, as a map is.
	Entries func(document value.Value) value.Value
	// Planned returns what the provider plans for what the code writes, where it decides that in code of its own.
	// It returns nothing to leave that to the schema. item has the arguments of the enclosing block.
	Planned func(written, item value.Value) value.Value
	// Replaces stands in for the schema where the provider decides in code whether undoing a change replaces
	// the resource.
	Replaces func(Change) bool

	// What is secret. Any string is also searched for the known forms of secrets.

	// Masked is never shown in a report.
	Masked bool
	// SecretOf names the id beside it in its block. An apply that sends the id without the secret wipes the live one.
	SecretOf string
	// MayHoldSecret is free-form, so its entries are judged by name and value: a map, a list of header lines, or
	// a value in a block whose Key is its name.
	MayHoldSecret bool

	// How it is written.

	// RefersTo has the attributes of other resources that its value may be, as "TYPE.ATTRIBUTE".
	RefersTo []string
	// RefersWithin finds, as its groups, the parts of a longer text that RefersTo is about.
	RefersWithin *regexp.Regexp
	// ShortLink marks a link that the provider takes for the same from "projects/" on. Code spells it so.
	ShortLink bool
	// Base64 marks a payload that the provider takes encoded.
	Base64 bool
	// Accepts stands for a validator of the provider's that a live value can fail, other than an enum's.
	Accepts func(value.Value) bool
	// Explicit is written even at its default: the default is about to change, or a new resource would differ.
	Explicit bool
	// OffIsAbsent marks a block that the provider takes for absent while all in it is off.
	OffIsAbsent bool
	// EmptyIsUnset marks an attribute for which the provider takes an UNSPECIFIED or empty value for unset.
	EmptyIsUnset bool
	// Adopted marks what an import leaves empty, so that writing it plans an update which changes nothing live.
	Adopted bool
}

// Entries that many types share.
var (
	ProviderOnly   = Attribute{Never: "it only steers the provider"}
	SentOnCreation = Attribute{Never: "it is sent on creation, and the API does not return it"}
	NotReadBack    = Attribute{Never: "the provider does not read it back"}
	WriteOnly      = Attribute{Never: "the API does not return the secret", Masked: true}
	Ordered        = Attribute{Ordered: true}
	Unordered      = Attribute{Unordered: true}
)

// LeftToTheCloud stands for a computed value that the code leaves out. Terraform takes whatever is live.
var LeftToTheCloud = value.NewUnknown(value.Omitted, "the code leaves it out")

// SecretOf is WriteOnly for the secret that belongs to an id in the same block.
func SecretOf(id string) Attribute {
	secret := WriteOnly
	secret.SecretOf = id
	return secret
}

// CannotBeTurnedOff is the Replaces of a flag that only a new resource can be without.
func CannotBeTurnedOff(c Change) bool { return c.Got.True() }

// Link is the entry for a Compute link, or a set of them, which code gives as one of the references.
func Link(refersTo ...string) Attribute {
	return Attribute{Convert: convert.Link, RefersTo: refersTo, ShortLink: true}
}

// Refers is the entry for an attribute that code gives as one of the references.
func Refers(to ...string) Attribute { return Attribute{RefersTo: to} }

// RefersByLink is Link for an attribute that the provider reads as the API spells it.
func RefersByLink(to ...string) Attribute { return Attribute{RefersTo: to, ShortLink: true} }

// Mentions is the entry for a text in which code gives the groups of a pattern as references.
func Mentions(pattern string, to ...string) Attribute {
	return Attribute{RefersTo: to, RefersWithin: regexp.MustCompile(pattern)}
}

// With returns the entries of all the tables. A later entry replaces an earlier one whole.
func (a Attributes) With(more ...Attributes) Attributes {
	merged := Attributes{}
	maps.Copy(merged, a)
	for _, table := range more {
		maps.Copy(merged, table)
	}
	return merged
}

// Under returns the entries below each of the blocks, for a shape that a schema has in several places.
func (a Attributes) Under(blocks ...string) Attributes {
	moved := Attributes{}
	for _, block := range blocks {
		for path, attribute := range a {
			moved[block+"."+path] = attribute
		}
	}
	return moved
}

// ItemKey returns the natural key of an item of this repeated block, or "" if it has none.
func (a *Attribute) ItemKey(item value.Value) string {
	key := item.Get(a.Key).Text()
	if a.KeyForm != nil && key != "" {
		return a.KeyForm(key)
	}
	return key
}

// Variant says how providers read some attributes before another one was added.
// A state does not name its provider's version, but the attributes that it has tell.
type Variant struct {
	// Before is a top-level attribute that those providers lack.
	Before string
	// Attributes replace the definition's entries, for reading only.
	Attributes Attributes
}

// CamelCase returns the API's usual name for an attribute, or for each step of a dotted path.
func CamelCase(snake string) string {
	words := strings.Split(snake, "_")
	for i, word := range words[1:] {
		first := min(len(word), 1)
		words[i+1] = strings.ToUpper(word[:first]) + word[first:]
	}
	return strings.Join(words, "")
}
