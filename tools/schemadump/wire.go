package main

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/protobuf/encoding/protowire"
)

// message is an encoded protocol buffer. The few fields that we need are addressed by number.
type message []byte

func (m message) with(number protowire.Number, content []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, number, protowire.BytesType), content)
}

func (m message) withValue(number protowire.Number, v cty.Value) message {
	packed, err := msgpack.Marshal(v, v.Type())
	if err != nil {
		panic(err)
	}
	return m.with(number, message(nil).with(1, packed))
}

func (m message) all(want protowire.Number) []message {
	var found []message
	for len(m) > 0 {
		number, wireType, tagLength := protowire.ConsumeTag(m)
		length := protowire.ConsumeFieldValue(number, wireType, m[tagLength:])
		content := m[tagLength : tagLength+length]
		if wireType == protowire.BytesType {
			content, _ = protowire.ConsumeBytes(content)
		}
		if number == want {
			found = append(found, content)
		}
		m = m[tagLength+length:]
	}
	return found
}

func (m message) first(number protowire.Number) message {
	found := m.all(number)
	if len(found) > 0 {
		return found[0]
	}
	return nil
}

type rawCodec struct{}

func (rawCodec) Name() string                  { return "proto" }
func (rawCodec) Marshal(v any) ([]byte, error) { return *v.(*message), nil }
func (rawCodec) Unmarshal(data []byte, v any) error {
	*v.(*message) = append(message(nil), data...)
	return nil
}
