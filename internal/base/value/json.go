package value

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxDepth is the deepest nesting that Parse accepts. The deepest real resource has about 20 levels.
const MaxDepth = 200

// ErrTooDeep is the error for nesting past MaxDepth.
var ErrTooDeep = fmt.Errorf("its JSON is nested more than %d levels deep", MaxDepth)

// Lenient spares the decoder two checks that cost time and that Terraform does not make either.
var Lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

type parser struct {
	decoder jsontext.Decoder
	source  string // strings without escapes are slices of it, which saves an allocation each
	items   []Value
	members []Member
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

// Parse reads one JSON document.
func Parse(data []byte) (Value, error) {
	p := parsers.Get().(*parser)
	p.decoder.Reset(bytes.NewBuffer(data), Lenient...)
	p.source = string(data)
	v, err := p.value(0)
	if err != nil {
		return Value{}, err
	}
	if _, err := p.decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return Value{}, errors.New("more follows the JSON document")
	}
	p.source = ""
	parsers.Put(p)
	return v, nil
}

// MustParse is Parse for JSON that is part of the program.
func MustParse(text string) Value {
	v, err := Parse([]byte(text))
	if err != nil {
		panic(err)
	}
	return v
}

func (p *parser) value(depth int) (Value, error) {
	if depth > MaxDepth {
		return Value{}, ErrTooDeep
	}
	switch p.decoder.PeekKind() {
	case '{':
		return p.object(depth)
	case '[':
		return p.list(depth)
	default:
		return p.scalar()
	}
}

func (p *parser) scalar() (Value, error) {
	raw, err := p.decoder.ReadValue()
	if err != nil {
		return Value{}, err
	}
	end := int(p.decoder.InputOffset())
	text := p.source[end-len(raw) : end]
	switch text[0] {
	case 'n':
		return NewNull(), nil
	case 't', 'f':
		return Value{kind: Bool, text: text}, nil
	case '"':
		if !strings.Contains(text, `\`) {
			return NewString(text[1 : len(text)-1]), nil
		}
		unquoted, _ := jsontext.AppendUnquote(nil, raw) // only invalid UTF-8 is left to fail, and it is replaced
		return NewString(string(unquoted)), nil
	}
	if !strings.ContainsAny(text, "-.eE") {
		return Value{kind: Number, text: text}, nil
	}
	number, ok := ParseNumber(text)
	if !ok {
		return Value{}, errors.New("a number is out of range")
	}
	return number, nil
}

func (p *parser) list(depth int) (Value, error) {
	if _, err := p.decoder.ReadToken(); err != nil {
		return Value{}, err
	}
	start := len(p.items)
	for p.decoder.PeekKind() != ']' {
		item, err := p.value(depth + 1)
		if err != nil {
			return Value{}, err
		}
		p.items = append(p.items, item)
	}
	list := NewList(append([]Value(nil), p.items[start:]...)...)
	p.items = slices.Delete(p.items, start, len(p.items))
	_, err := p.decoder.ReadToken()
	return list, err
}

func (p *parser) object(depth int) (Value, error) {
	if _, err := p.decoder.ReadToken(); err != nil {
		return Value{}, err
	}
	start := len(p.members)
	for p.decoder.PeekKind() != '}' {
		name, err := p.scalar()
		if err != nil {
			return Value{}, err
		}
		member, err := p.value(depth + 1)
		if err != nil {
			return Value{}, err
		}
		p.members = append(p.members, Member{name.text, member})
	}
	object := NewObject(append([]Member(nil), p.members[start:]...)...)
	p.members = slices.Delete(p.members, start, len(p.members))
	_, err := p.decoder.ReadToken()
	return object, err
}

// AppendJSON appends v as compact JSON. What is absent or unknown is null.
func (v Value) AppendJSON(out []byte) []byte {
	switch v.kind {
	case Bool, Number:
		return append(out, v.text...)
	case String:
		out, _ = jsontext.AppendQuote(out, v.text) // invalid UTF-8 is replaced
		return out
	case List:
		out = append(out, '[')
		for i, item := range v.items {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.AppendJSON(out)
		}
		return append(out, ']')
	case Object:
		out = append(out, '{')
		for i, m := range v.members {
			if i > 0 {
				out = append(out, ',')
			}
			out = m.Value.AppendJSON(append(NewString(m.Name).AppendJSON(out), ':'))
		}
		return append(out, '}')
	default:
		return append(out, "null"...)
	}
}

// String returns v as compact JSON.
func (v Value) String() string { return string(v.AppendJSON(nil)) }

// IsZero lets JSON encoders omit an absent value.
func (v Value) IsZero() bool { return v.kind == Absent }

// MarshalJSON implements json.Marshaler.
func (v Value) MarshalJSON() ([]byte, error) { return v.AppendJSON(nil), nil }

// UnmarshalJSON implements json.Unmarshaler.
func (v *Value) UnmarshalJSON(data []byte) (err error) {
	*v, err = Parse(data)
	return err
}
