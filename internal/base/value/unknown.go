package value

// Doubt says how much it matters that a value is unknown.
type Doubt uint8

const (
	// NeverRead is expected, and not worth a word.
	NeverRead Doubt = iota
	// Omitted was left out by the API. That is worth a note if a state has a value.
	Omitted
	// Unavailable is not in the source, which is worth a note.
	Unavailable
	// Failed should have been read, so its resource cannot be called in sync.
	Failed
)

// NewUnknown returns a value that was not read. why is for people.
func NewUnknown(doubt Doubt, why string) Value { return Value{kind: Unknown, doubt: doubt, text: why} }

// Unread returns a value that is never read.
func Unread() Value { return Value{kind: Unknown} }

// Doubt returns the one given to NewUnknown.
func (v Value) Doubt() Doubt { return v.doubt }

// WhyUnknown returns the reason given to NewUnknown.
func (v Value) WhyUnknown() string {
	if v.kind != Unknown {
		return ""
	}
	return v.text
}

// IsWhollyKnown reports whether nothing in v is unknown.
func (v Value) IsWhollyKnown() bool {
	return !v.Contains(func(inner Value) bool { return inner.kind == Unknown })
}
