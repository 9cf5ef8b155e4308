package main

import (
	"path/filepath"
	"strconv"
	"strings"

	"driftscan/internal/base/value"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// valid FILE checks a JSON report against the published schema, which must list each of its fields.
func valid(ts *testscript.TestScript, _ bool, args []string) {
	published := ts.ReadFile(filepath.Join(ts.Getenv("ROOT"), "docs", "report.schema.json"))
	closed, err := jsonschema.UnmarshalJSON(strings.NewReader(published))
	ts.Check(err)
	closeObjects(closed)
	compiler := jsonschema.NewCompiler()
	ts.Check(compiler.AddResource("report.schema.json", closed))
	schema, err := compiler.Compile("report.schema.json")
	ts.Check(err)
	report, err := jsonschema.UnmarshalJSON(strings.NewReader(ts.ReadFile(args[0])))
	ts.Check(err)
	ts.Check(schema.Validate(report))
}

func closeObjects(schema any) {
	object, _ := schema.(map[string]any)
	for _, inner := range object {
		closeObjects(inner)
	}
	if object["type"] == "object" && object["properties"] != nil {
		object["additionalProperties"] = false
	}
}

// same-report FILE FILE checks that two JSON reports differ only in their time.
func sameReport(ts *testscript.TestScript, _ bool, args []string) {
	timeless := func(file string) string { return value.MustParse(ts.ReadFile(file)).Without("scanned_at").String() }
	if timeless(args[0]) != timeless(args[1]) {
		ts.Fatalf("%s and %s differ", args[0], args[1])
	}
}

// pick FILE [ID] PATH JSON checks a value of a JSON report, or of its resource whose id ends in ID.
func pick(ts *testscript.TestScript, _ bool, args []string) {
	found, path, want := value.MustParse(ts.ReadFile(args[0])), args[len(args)-2], jsonArgument(args[len(args)-1])
	if len(args) == 4 {
		hasID := func(r value.Value) bool { return strings.HasSuffix(r.Get("id").Text(), args[1]) }
		found = found.Get("resources").Filter(hasID).First()
	}
	for step := range strings.SplitSeq(path, ".") {
		if i, err := strconv.Atoi(step); err == nil && i < len(found.Items()) {
			found = found.Items()[i]
		} else if step == "count" {
			found = value.NewInt(int64(len(found.Items())))
		} else {
			found = found.Get(step)
		}
	}
	if found.Exists() != want.Exists() || found.String() != want.String() {
		ts.Fatalf("%s is %s, want %s", path, found, want)
	}
}
