package value

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxChunk is about the most that a Stream holds at once: one attribute of a state, or one asset.
const MaxChunk = 64 << 20

// ErrValueTooLarge is the error for one value past MaxChunk.
var ErrValueTooLarge = fmt.Errorf("one value is larger than the limit of %d MiB", MaxChunk>>20)

// maxSkippedDepth is the decoder's own limit, which holds for values that are passed over.
const maxSkippedDepth = 10000

// Stream walks JSON that is too large to hold as a Value.
type Stream struct{ *jsontext.Decoder }

// NewStream reads a sequence of JSON documents.
func NewStream(r io.Reader) Stream {
	return Stream{jsontext.NewDecoder(chunkLimit{r}, Lenient...)}
}

// chunkLimit stops the decoder from doubling its buffer without end for one endless value.
type chunkLimit struct{ io.Reader }

func (c chunkLimit) Read(p []byte) (int, error) {
	if len(p) > MaxChunk {
		return 0, readError{ErrValueTooLarge}
	}
	n, err := c.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = readError{err}
	}
	return n, err
}

// readError marks an error of the reader, which the decoder may wrap as one of syntax.
type readError struct{ error }

func (e readError) Unwrap() error { return e.error }

// Members calls read for each member of the next value, which is an object or null.
// read must consume the member's value.
func (s Stream) Members(read func(name string) error) error {
	return s.each('{', '}', "an object", func() error {
		name, err := s.ReadToken()
		if err != nil {
			return err
		}
		return read(name.String())
	})
}

// Items calls read for each item of the next value, which is a list or null. read must consume the item.
func (s Stream) Items(read func() error) error { return s.each('[', ']', "a list", read) }

func (s Stream) each(opening, closing jsontext.Kind, want string, read func() error) error {
	token, err := s.ReadToken()
	switch {
	case err != nil || token.Kind() == 'n':
		return err
	case token.Kind() != opening:
		return fmt.Errorf("expected %s at byte %d", want, s.InputOffset())
	case s.StackDepth() > MaxDepth:
		return ErrTooDeep
	}
	for s.PeekKind() != closing {
		if err := read(); err != nil {
			return err
		}
	}
	_, err = s.ReadToken()
	return err
}

// Value reads the next value whole.
func (s Stream) Value() (Value, error) {
	raw, err := s.ReadValue()
	if err != nil {
		return Value{}, err
	}
	return Parse(raw)
}

// Text reads the next value into text, which becomes "" unless the value is a scalar.
func (s Stream) Text(text *string) error {
	v, err := s.Value()
	*text = v.Text()
	return err
}

// Skip passes over the next value. It holds an object whole, which SkipValue, at half the speed, does not.
func (s Stream) Skip() error {
	if s.PeekKind() == '[' { // item by item, since a list can be far larger than any of them
		return s.Items(s.Skip)
	}
	_, err := s.ReadValue()
	return err
}

// AtEnd reports whether only white space is left.
func (s Stream) AtEnd() bool {
	if s.PeekKind() != 0 {
		return false
	}
	_, err := s.ReadToken()
	return errors.Is(err, io.EOF)
}

// AppendCompact appends valid JSON without its white space, which is half of a state.
func AppendCompact(out, valid []byte) []byte {
	for i := 0; i < len(valid); i++ {
		c := valid[i]
		switch {
		case c == '"':
			start := i
			for i++; valid[i] != '"'; i++ {
				if valid[i] == '\\' {
					i++
				}
			}
			out = append(out, valid[start:i+1]...)
		case c > ' ':
			out = append(out, c)
		}
	}
	return out
}

// Explain words a decoding error without quoting the input, which may hold secrets.
func Explain(err error) error {
	var syntax *jsontext.SyntacticError
	var read readError
	switch {
	case errors.Is(err, io.EOF):
		return errors.New("it is empty")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("its JSON is cut short")
	case errors.As(err, &read):
		return read.error
	case errors.Is(err, ErrTooDeep):
		return ErrTooDeep
	case !errors.As(err, &syntax):
		return err
	case strings.Count(string(syntax.JSONPointer), "/") >= maxSkippedDepth-1:
		return fmt.Errorf("its JSON is nested more than %d levels deep at byte %d", maxSkippedDepth, syntax.ByteOffset)
	default:
		return fmt.Errorf("it is not valid JSON at byte %d", syntax.ByteOffset)
	}
}
