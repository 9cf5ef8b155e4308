package tfconfig

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/value"
)

// holding returns files of which one has a text, and is not on the disk.
func holding(name, text string) *Files {
	return NewFiles().With(map[string][]byte{Resolved(name): []byte(text)})
}

// wantWithin checks that a range can be cut out of a text, as an edit does.
func wantWithin(t *testing.T, where hcl.Range, text string) {
	t.Helper()
	if where.Start.Byte < 0 || where.Start.Byte > where.End.Byte || where.End.Byte > len(text) {
		t.Fatalf("bytes %d to %d are not within %d", where.Start.Byte, where.End.Byte, len(text))
	}
}

func wantNamed(t *testing.T, err error, name string) {
	t.Helper()
	if !strings.Contains(err.Error(), name) {
		t.Fatalf("the error does not name %s: %v", name, err)
	}
}

func FuzzCode(f *testing.F) {
	f.Add(router("a", "name = \"x\"\nbgp {\n asn = 1\n}\nlifecycle {\n ignore_changes = [bgp[0].asn, name]\n}"), false)
	f.Add(router("a", "count = 2\ndynamic \"bgp\" {\n for_each = [1]\n content {\n asn = bgp.value\n}\n}"), false)
	f.Add("terraform {\n backend \"gcs\" {\n bucket = \"b\"\n}\n}\nmoved {\n from = a.b\n to = a.c\n}\n"+
		"variable \"v\" {\n type = list(string)\n}\nlocals {\n a = 1\n}\nmodule \"m\" {\n source = \"a/b/c\"\n}", false)
	f.Add(`{"resource": {"google_compute_router": {"a": {"name": "${var.v}", "bgp": [{"asn": 1}],
		"lifecycle": {"ignore_changes": ["bgp[0].asn"]}}}}, "variable": {"v": {"default": "x"}},
		"terraform": {"backend": {"gcs": {"bucket": "b"}}}, "module": {"m": {"source": "a/b/c"}}}`, true)
	paths := []value.Path{{{Name: "name"}}, {{Name: "bgp", Key: value.NewInt(0)}, {Name: "asn"}}}
	f.Fuzz(func(t *testing.T, text string, isJSON bool) {
		name := "main.tf"
		if isJSON {
			name += ".json"
		}
		config, err := load(t, map[string]string{name: text})
		if err != nil {
			wantNamed(t, err, os.TempDir()) // the file, or the folder if it has no resources
			return
		}
		path := filepath.Join(config.Folder, name)
		read, _ := config.Files.Text(path)
		config.Backend()
		config.Root().Declarations()
		for line := range strings.Count(string(read), "\n") + 1 {
			if config.SettingAt(Position{File: path, Line: line + 1}).Name == "" {
				t.Errorf("line %d has no description", line+1)
			}
		}
		block := blockAt(config, routerType+".a")
		if block == nil {
			return
		}
		for _, path := range paths {
			wantWithin(t, block.Locate(path).Range, string(read))
			_, ignores := block.IgnoresChanges(path)
			if ignores && !isJSON && !strings.Contains(string(read), "ignore_") {
				t.Errorf("%s is ignored, though the code does not say so", path)
			}
		}
	})
}

func FuzzVariableFile(f *testing.F) {
	f.Add("a = 1\nb = { c = [\"x\", null] }\nd = <<-END\n  text\n  END\n", false)
	f.Add(`{"a": 1, "b": {"c": ["${x}", null]}, "//": "a note"}`, true)
	f.Fuzz(func(t *testing.T, text string, isJSON bool) {
		name := "prod.tfvars"
		if isJSON {
			name += ".json"
		}
		body, err := holding(name, text).Assignments(name)
		if err != nil {
			wantNamed(t, err, name)
			return
		}
		for _, assignment := range body.Attributes {
			wantWithin(t, assignment.Expr.Range(), text)
			if isJSON && len(assignment.Expr.Variables()) > 0 {
				t.Errorf("%s is taken for a template", assignment.Name)
			}
		}
	})
}

func FuzzLockFile(f *testing.F) {
	f.Add("provider \"registry.terraform.io/hashicorp/google\" {\n version = \"7.1.0\"\n hashes = [\"h1:a\", 1]\n}\n")
	f.Fuzz(func(t *testing.T, text string) {
		folder := t.TempDir()
		if err := os.WriteFile(filepath.Join(folder, LockFile), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		lock, isLocked := Locked(folder, "google")
		if err := CheckLockFile(folder); err != nil {
			wantNamed(t, err, LockFile)
			if isLocked {
				t.Errorf("a file that cannot be read vouches for %v", lock)
			}
		}
	})
}

// fix replaces the range of a YAML scalar, so that range must spell the scalar.
func FuzzYAMLPlaces(f *testing.F) {
	f.Add("a: 1\nb:\n  - é: 'it''s' # note\n  - {c: [\"x\\n\", ~]}\r\nd: &e |\n  text\nf: *e\n")
	f.Fuzz(func(t *testing.T, text string) {
		document, err := holding("a.yaml", text).YAMLDocument("a.yaml")
		if err != nil {
			wantNamed(t, err, "a.yaml")
			return
		}
		_ = hclsyntax.VisitAll(document, func(node hclsyntax.Node) hcl.Diagnostics {
			wantWithin(t, node.Range(), text)
			scalar, ok := node.(*hclsyntax.LiteralValueExpr)
			if !ok || scalar.Val.Type() != cty.String {
				return nil
			}
			written := string(node.Range().SliceBytes([]byte(text)))
			if !strings.ContainsAny(written, `"'`) && !cty.StringVal(written).RawEquals(scalar.Val) {
				t.Errorf("%#v is placed at %q", scalar.Val, written)
			}
			return nil
		})
	})
}

func FuzzBackendFile(f *testing.F) {
	f.Add("bucket = \"states\"\nprefix = \"prod/${var.a}\"\nassume_role = { role_arn = \"a\", tags = [1, null] }\n")
	f.Add("bucket = \nterraform {\n}\n")
	f.Fuzz(func(t *testing.T, text string) {
		config := mustLoad(t, map[string]string{"main.tf": router("a", ""), "env/prod.tfbackend": text})
		for _, file := range config.PossibleBackendFiles() {
			if file.Err != nil {
				wantNamed(t, file.Err, "prod.tfbackend")
			}
			if file.Arguments.Exists() == (file.Err != nil) {
				t.Errorf("it has the arguments %s and the error %v", file.Arguments, file.Err)
			}
		}
	})
}
