package plugin

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	rawmsgpack "github.com/vmihailenco/msgpack/v5"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/protobuf/encoding/protowire"

	"driftscan/internal/live/plugin/tfplugin5"
)

// message is an encoded protocol buffer of tfplugin5.proto. The few fields that we need are addressed by number,
// which spares the binary the generated code, and lets one type's schema be decoded without the other thousand.
type message []byte

func (m message) with(number protowire.Number, content []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, number, protowire.BytesType), content)
}

func (m message) withText(number protowire.Number, text string) message {
	return m.with(number, []byte(text))
}

func (m message) withNumber(number protowire.Number, n int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, number, protowire.VarintType), uint64(n))
}

// withValues adds DynamicValues of one type, as the fields from first on.
func (m message) withValues(first protowire.Number, t cty.Type, values ...cty.Value) (message, error) {
	for i, v := range values {
		packed, err := msgpack.Marshal(v, t)
		if err != nil {
			return nil, err
		}
		m = m.with(first+protowire.Number(i), message(nil).with(tfplugin5.ValueMsgpack, packed))
	}
	return m, nil
}

// all returns the contents of a repeated field. It stops at anything malformed.
func (m message) all(want protowire.Number) []message {
	var found []message
	for len(m) > 0 {
		number, wireType, length := protowire.ConsumeField(m)
		if length < 0 {
			break
		}
		_, _, tagLength := protowire.ConsumeTag(m)
		content := m[tagLength:length]
		if wireType == protowire.BytesType {
			content, _ = protowire.ConsumeBytes(content)
		}
		if number == want {
			found = append(found, content)
		}
		m = m[length:]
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

func (m message) text(number protowire.Number) string { return string(m.first(number)) }

func (m message) number(number protowire.Number) int {
	n, _ := protowire.ConsumeVarint(m.first(number))
	return int(n)
}

func (m message) flag(number protowire.Number) bool { return m.number(number) != 0 }

// value decodes a DynamicValue.
// One that is left out is an error, since null means that a resource is gone.
func (m message) value(t cty.Type) (cty.Value, error) {
	packed := m.first(tfplugin5.ValueMsgpack)
	if len(packed) == 0 {
		return cty.NilVal, errors.New("the provider answered with no value")
	}
	v, err := unpack(packed, t)
	if err != nil {
		return cty.NilVal, fmt.Errorf("the provider's answer does not fit its own schema: %w", err)
	}
	return v, nil
}

// unpack makes up for cty's decoder, which trusts its input.
func unpack(packed []byte, t cty.Type) (v cty.Value, err error) {
	// It would reserve memory for as many items as a list claims to have.
	if err := rawmsgpack.NewDecoder(bytes.NewReader(packed)).Skip(); err != nil {
		return cty.NilVal, err
	}
	defer func() {
		if recover() != nil { // as on NaN. The cause may quote a secret.
			v, err = cty.NilVal, errors.New("it holds a value that Terraform does not have")
		}
	}()
	v, err = msgpack.Unmarshal(packed, t)
	if err != nil {
		return cty.NilVal, err
	}
	return v, errors.Join(v.Type().TestConformance(t)...) // it takes an empty object for any object
}

// Refusal has the errors with which a provider answered, each as its summary and its detail, sorted.
// It leaves their paths out, which in deep blocks can end in a sibling's name.
type Refusal []string

func (r Refusal) Error() string {
	texts := make([]string, len(r))
	for i, text := range r {
		texts[i] = strings.TrimSuffix(text, ": ")
	}
	return strings.Join(texts, "; ")
}

// refusal returns the errors among the diagnostics in a field, or nil.
func (m message) refusal(number protowire.Number) error {
	var refusal Refusal
	for _, diagnostic := range m.all(number) {
		if diagnostic.number(tfplugin5.DiagnosticSeverity) == tfplugin5.SeverityError {
			summary, detail := diagnostic.text(tfplugin5.DiagnosticSummary), diagnostic.text(tfplugin5.DiagnosticDetail)
			refusal = append(refusal, summary+": "+detail)
		}
	}
	if refusal == nil {
		return nil
	}
	slices.Sort(refusal)
	return refusal
}

// dotted returns the names in an AttributePath.
func (m message) dotted() string {
	var names []string
	for _, step := range m.all(tfplugin5.PathSteps) {
		name := step.text(tfplugin5.StepAttribute)
		if name != "" {
			names = append(names, name)
		}
	}
	return strings.Join(names, ".")
}

type rawCodec struct{}

func (rawCodec) Name() string                  { return "proto" }
func (rawCodec) Marshal(v any) ([]byte, error) { return *v.(*message), nil }
func (rawCodec) Unmarshal(data []byte, v any) error {
	*v.(*message) = slices.Clone(data)
	return nil
}
