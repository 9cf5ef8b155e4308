package value

import (
	"encoding/json"
	"testing"
)

func TestEqual(t *testing.T) {
	for _, test := range []struct {
		a, b string
		want bool
	}{
		{`null`, `""`, true},
		{`0`, `false`, true},
		{`[{"a": []}]`, `{}`, true},
		{`1.50`, `15e-1`, true},
		{`"3"`, `3`, true},
		{`{"a": 1, "b": ""}`, `{"a": 1}`, true},
		{`[""]`, `[]`, false},
		{`[1, 2]`, `[2, 1]`, false},
		{`9007199254740993`, `9007199254740992`, false},
		{`{"a": 1}`, `[1]`, false},
	} {
		got := Equal(MustParse(test.a), MustParse(test.b))
		if got != test.want {
			t.Errorf("Equal(%s, %s) = %v", test.a, test.b, got)
		}
	}
}

func TestWithLeavesTheOriginalAlone(t *testing.T) {
	const original = `{"a":[{"b":1},{"b":2}]}`
	v := MustParse(original)
	got := v.With("a.b", Value{}).With("c.d", NewInt(3)).String()
	if got != `{"a":[{},{"b":2}],"c":[{"d":3}]}` || v.String() != original {
		t.Errorf("got %s from %s", got, v)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"a": [1, -0.5e3, true, null, "\u00e9\n\"]"], "": {}}`)
	f.Fuzz(func(t *testing.T, text string) {
		v, err := Parse([]byte(text))
		if err != nil {
			return
		}
		compact, compactErr := Parse(AppendCompact(nil, []byte(text)))
		compactsAlike := compactErr == nil && compact.String() == v.String()
		readsBack := MustParse(v.String()).String() == v.String()
		if !json.Valid([]byte(text)) || !compactsAlike || !readsBack {
			t.Errorf("%q was read as %s, and compacted as %s", text, v, compact)
		}
	})
}

func FuzzPath(f *testing.F) {
	f.Add(`a.b["c"]`)
	f.Add("\\\"]\x01é")
	f.Fuzz(func(t *testing.T, key string) {
		var read Path
		_ = read.UnmarshalText([]byte(key)) // must end, and not panic
		path := Path{{Name: "a", Key: NewInt(0)}, {Name: "b", Key: NewString(key)}, {Name: "c"}}
		err := read.UnmarshalText([]byte(path.String()))
		if err != nil || read.String() != path.String() || len(read) != len(path) {
			t.Errorf("%s was read as %s, %v", path, read, err)
		}
	})
}
