package findings

// Unchecked is something that was not compared, so that drift in it goes unseen.
type Unchecked struct {
	Kind UncheckedKind `json:"kind"`
	What string        `json:"what"`
	Why  string        `json:"why"`
	// File, State and Stack say where it is, and Permission what would let it be read.
	File       string `json:"file,omitempty"`
	State      string `json:"state,omitempty"`
	Stack      string `json:"stack,omitempty"`
	Permission string `json:"permission,omitempty"`
}

// UncheckedKind says what Unchecked.What is.
type UncheckedKind string

// The kinds of Unchecked.
const (
	// UncheckedResource is the address of a state's resource.
	UncheckedResource UncheckedKind = "resource"
	// UncheckedAttribute is an address, and the path of an attribute in the state.
	UncheckedAttribute UncheckedKind = "attribute"
	// UncheckedArgument is an address, and the path of an argument in the code. With no path, it is all of them.
	UncheckedArgument UncheckedKind = "argument"
	// UncheckedType is an optional type that was denied, or that the source lacks.
	UncheckedType UncheckedKind = "type"
	// UncheckedStack is a root module with no state, or one whose variables are not known.
	UncheckedStack UncheckedKind = "stack"
	// UncheckedState is a state with no code.
	UncheckedState UncheckedKind = "state"
)
