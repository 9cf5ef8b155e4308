package backend

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"driftscan/internal/code/tfconfig"
)

// homesIn returns those of a root module with an empty backend block, and with some files beside its code.
func homesIn(t *testing.T, kind string, files map[string]string) (*tfconfig.Config, []Home) {
	t.Helper()
	t.Chdir(t.TempDir())
	files["main.tf"] = "terraform {\n  backend \"" + kind + "\" {}\n}\nvariable \"buckets\" {}\n"
	for name, text := range files {
		err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600))
		if err != nil {
			t.Fatal(err)
		}
	}
	config, err := tfconfig.NewFiles().Load(".", "")
	if err != nil {
		t.Fatal(err)
	}
	return config, HomesOf(config, func(string) string { return "" })
}

func TestABackendFileThatLeadsToNoStateIsNamed(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"prod.tfbackend", `prefx = "prod"`, "takes prefix"},
		{"prod.tfbackend", "Bucket = \"b\"\nprefix = \"prod\"", "takes bucket"},
		{"prod.tfbackend", `prefix = "prod"`, "where a state is"},
		{"prod.tfbackend", "", "sets nothing"},
		{"env/prod.hcl", `bukcet = "b"`, "takes bucket"},
		{"env/prod.hcl", `bucket = "b`, "prod.hcl:1"},
		{"env/common.hcl", `prefix = "dev"`, ""},
		{"env/tool.hcl", `region = "eu"`, ""},
		{"env/tool.hcl", `listen 80;`, ""},
		{"env/empty.hcl", "", ""},
		{"env/prod.tfvars", `prefx = "prod"`, ""},
		{"tool.hcl", `prefix = "prod"`, ""},
		{"ci.tfbackend", `credentials = "key.json"`, ""},
		{"backend.tfvars", `buckets = ["a"]`, ""},
	} {
		files := map[string]string{"env/dev.hcl": "bucket = \"b\"\nprefix = \"dev\"", c.file: c.text}
		got := ""
		for _, file := range UnusableFiles(homesIn(t, "gcs", files)) {
			got += file.Err.Error()
		}
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s with %q: got %q, want %q", c.file, c.text, got, c.want)
		}
	}
}

func TestABackendFileMayHaveAWorkspacesBlock(t *testing.T) {
	const text = "organization = \"acme\"\nworkspaces { name = \"prod\" }\n"
	_, homes := homesIn(t, "remote", map[string]string{"prod.tfbackend": text})
	if len(homes) != 1 || homes[0].WorkspaceOf("tfc://acme/prod") == "" {
		t.Errorf("got %v", homes)
	}
}
