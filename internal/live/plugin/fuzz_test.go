package plugin

import (
	"bytes"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"google.golang.org/protobuf/encoding/protowire"
)

// A field that is added to a message is read back as it was written, whatever is before it.
func FuzzMessage(f *testing.F) {
	f.Add([]byte(message(nil).withNumber(1, 300).with(2, message(nil).withNumber(1, 1).withText(2, "no"))), []byte("x"))
	f.Add([]byte{0x92, 0x00, 0x01, 'x'}, []byte{}) // a tag that is longer than it need be
	f.Fuzz(func(t *testing.T, start, content []byte) {
		var want [][]byte
		for rest := start; len(rest) > 0; {
			number, wireType, length := protowire.ConsumeField(rest)
			if length < 0 || number == 2 && wireType != protowire.BytesType {
				t.Skip()
			}
			if number == 2 {
				_, _, tagLength := protowire.ConsumeTag(rest)
				field, _ := protowire.ConsumeBytes(rest[tagLength:])
				want = append(want, field)
			}
			rest = rest[length:]
		}
		want = append(want, content)
		got := message(bytes.Clone(start)).with(2, content).all(2)
		if len(got) != len(want) {
			t.Fatalf("got %d fields, want %d", len(got), len(want))
		}
		for i := range want {
			if !bytes.Equal(got[i], want[i]) {
				t.Errorf("field %d is %q, want %q", i, got[i], want[i])
			}
		}
	})
}

func encodedSchema(valueType string, nesting int) message {
	attribute := message(nil).withText(1, "size").withText(2, valueType).withNumber(5, 1)
	nested := message(nil).withText(1, "disk").with(2, message(nil).with(2, attribute)).withNumber(3, nesting)
	return message(nil).withNumber(1, 1).with(2, message(nil).with(2, attribute).with(3, nested))
}

func FuzzSchema(f *testing.F) {
	f.Add([]byte(encodedSchema(`"number"`, 2)))
	f.Add([]byte(encodedSchema(`["map", ["object", {"a": ["set", "string"]}, ["a"]]]`, 4)))
	f.Add([]byte(encodedSchema(`["tuple", ["dynamic", "bool"]]`, 1)))
	f.Fuzz(func(t *testing.T, encoded []byte) {
		s, err := decodeSchema("example", encoded)
		if err != nil {
			return
		}
		for _, field := range s.Fields().Fields {
			if !s.Type.HasAttribute(field.Name) {
				t.Errorf("its values lack the field %q", field.Name)
			}
		}
	})
}

// What a provider answers fits its schema, or is an error.
func FuzzAnswer(f *testing.F) {
	s, err := decodeSchema("example", encodedSchema(`["map", "number"]`, 3))
	if err != nil {
		f.Fatal(err)
	}
	size := cty.MapVal(map[string]cty.Value{"a": cty.NumberFloatVal(1.5), "b": cty.UnknownVal(cty.Number)})
	disks := cty.SetVal([]cty.Value{cty.ObjectVal(map[string]cty.Value{"size": size})})
	seed, err := message(nil).withValues(1, s.Type, cty.ObjectVal(map[string]cty.Value{"size": size, "disk": disks}))
	if err != nil {
		f.Fatal(err)
	}
	if _, err := seed.first(1).value(s.Type); err != nil {
		f.Fatal(err)
	}
	f.Add([]byte(seed.first(1).first(1)))
	for _, malformed := range []string{
		"\x80", // an object with no attributes
		"\x82\xa4size\xc0\xa4disk\x92\x80\x81\xa4size\xc0",                      // the same, as one item of a set
		"\x82\xa4disk\xc0\xa4size\x81\xa1a\xcb\x7f\xf8\x00\x00\x00\x00\x00\x01", // NaN
		"\x82\xa4size\xc0\xa4disk\xdd\xff\xff\xff\xff",                          // four billion items
	} {
		f.Add([]byte(malformed))
	}
	f.Fuzz(func(t *testing.T, packed []byte) {
		answer, err := message(nil).with(1, packed).value(s.Type)
		if err == nil && !answer.Type().Equals(s.Type) {
			t.Errorf("got %#v", answer)
		}
	})
}
