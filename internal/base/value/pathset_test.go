package value

import (
	"math/rand/v2"
	"testing"
)

func TestPathSetOverlaps(t *testing.T) {
	parse := func(text string) (path Path) {
		if err := path.UnmarshalText([]byte(text)); err != nil {
			t.Fatal(err)
		}
		return path
	}
	var set PathSet
	if set.Overlaps(nil) || set.Overlaps(parse("labels")) {
		t.Error("an empty set overlaps a path")
	}
	for _, text := range []string{`labels["a.b"]`, `labels[""]`, `pool[1].size`, `network`} {
		set.Add(parse(text))
	}
	for text, want := range map[string]bool{
		`labels`:          true,
		`labels["a.b"]`:   true,
		`labels[""]`:      true,
		`labels["a"]`:     false,
		`pool.size`:       true,
		`pool[1]`:         true,
		`pool[0].size`:    false,
		`pool[1].name`:    false,
		`network[0].name`: true,
		`net`:             false,
	} {
		if set.Overlaps(parse(text)) != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}

func TestPathSetAgreesWithTryingEachPath(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	names := []string{"a", "b"}
	keys := []Value{{}, NewInt(0), NewInt(1), NewString(""), NewString("0"), NewString("[")}
	randomPath := func() Path {
		path := make(Path, random.IntN(4))
		for i := range path {
			path[i] = Step{Name: names[random.IntN(len(names))], Key: keys[random.IntN(len(keys))]}
		}
		return path
	}
	for range 5000 {
		var set PathSet
		var added []Path
		asked, want := randomPath(), false
		for range random.IntN(4) {
			path := randomPath()
			set.Add(path)
			added = append(added, path)
			want = want || path.Overlaps(asked)
		}
		if set.Overlaps(asked) != want {
			t.Fatalf("%q in %q: want %v", asked, added, want)
		}
	}
}
