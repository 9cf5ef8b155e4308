//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/testing/fakegcp"
	"driftscan/internal/testing/toolchain"
	"driftscan/internal/types/schema"
)

// startEmpty writes a root module with some code, and a state with nothing in it.
func (w *world) startEmpty(project, code string) {
	w.write("versions.tf",
		"terraform {\n  required_providers {\n    google = { source = \"hashicorp/google\" }\n  }\n}\n")
	w.write("main.tf", "provider \"google\" {\n  project = \""+project+"\"\n}\n\n"+code)
	w.write("terraform.tfstate",
		`{"version": 4, "terraform_version": "1.9.0", "serial": 1, "lineage": "e", "resources": []}`)
}

// adoptAll returns what fix says, whether or not it leaves something.
func (w *world) adoptAll(flags []string) string {
	const script = `"$0" fix --adopt --keep-risky --write "$@" 2>&1 >/dev/null || [ $? = 2 ]`
	return w.run(0, "sh", append([]string{"-c", script, binary}, flags...)...)
}

func TestWhatIsAdoptedPlansCleanAndPassesTheGate(t *testing.T) {
	for _, core := range []string{"terraform", "tofu"} {
		t.Run(core, func(t *testing.T) {
			w := newWorld(t, everydayCloud)
			terraform := w.terraform(core, schema.Releases[0])
			w.startEmpty("lantern-prod", "resource \"terraform_data\" \"anchor\" {\n  count = 0\n}\n")
			terraform("init")
			flags := []string{"--project=lantern-prod", "--config=."}
			said := w.adoptAll(flags)
			secrets := strings.Count(said, "it holds a secret")
			w.wantImportsOnly(terraform, everydayCount-secrets)
			report := w.report(0, append(flags, "--fail-on=changed,missing,diverged")...)
			isOpen := func(r value.Value) bool {
				return r.Get("status").Text() == "unmanaged" && !r.Get("kept_by_code").True()
			}
			if open := report.Get("resources").Filter(isOpen); len(open.Items()) != secrets {
				t.Errorf("it said:\n%s\nand left %s", said, open)
			}
		})
	}
}

func TestDiscoveredResourcesAreAdopted(t *testing.T) {
	w := newWorld(t, otherTypesCloud)
	w.serveOtherAPIs("/queues/gone")
	terraform := w.terraform("terraform", schema.Releases[0])
	w.startEmpty("shop", `resource "google_kms_key_ring" "all" {
  for_each = {}

  name     = each.key
  location = each.value.location
}
`)
	terraform("init")
	flags := []string{"--discover", "--provider-plugin=auto", "--project=shop", "--config=."}
	t.Log(w.adoptAll(flags))
	if !strings.Contains(w.read("main.tf"), `= google_kms_key_ring.all["main"].id`) {
		t.Errorf("the key ring is not in its family, or its key does not refer to it")
	}
	terraform("fmt", "-check")
	terraform("plan", "-out=plan")
	imports := 0
	plan := value.MustParse(string(terraform("show", "-json", "plan")))
	for _, planned := range plan.Get("resource_changes").Items() {
		isMember := strings.HasSuffix(planned.Get("type").Text(), "_iam_member")
		if isPlainImport(planned) {
			imports++
		} else if !isMember {
			t.Errorf("%s plans %s", planned.Get("address"), planned.Get("change"))
		}
	}
	settled := w.report(0, append(flags, "--fail-on=diverged")...).Get("resources").
		Filter(func(r value.Value) bool { return r.Get("kept_by_code").True() })
	if imports < 30 || len(settled.Items()) < imports {
		t.Errorf("it imports %d, and the report has %d as settled", imports, len(settled.Items()))
	}
}

func TestTheCommandsAfterAFixLeaveOtherDriftAlone(t *testing.T) {
	w := newWorld(t, everydayCloud)
	terraform := w.terraform("terraform", schema.Releases[0])
	types := "--type=google_compute_backend_service,google_compute_region_backend_service"
	w.driftscan(0, "generate", "--project=lantern-prod", "--out=.", types)
	terraform("init")
	terraform("apply", "-auto-approve")
	w.cloud.Update(func(c *fakegcp.Cloud) {
		c.Set("backendServices/gallery", "timeoutSec", value.NewInt(5))
		c.Set("backendServices/ledger", "timeoutSec", value.NewInt(7))
	})
	installed := must(toolchain.NewTerraform("terraform", schema.Releases[0]))
	w.env = append(append(w.env, installed.Env...), "TF_CLI_ARGS_apply=-auto-approve",
		"PATH="+filepath.Dir(installed.Binary)+":"+os.Getenv("PATH"))
	for _, choice := range [][]string{
		{"--only=google_compute_backend_service.gallery"},
		{"--adopt", "--only=projects/lantern-prod/regions/us-central1/routers/outbound"},
	} {
		said := w.run(0, "sh", append([]string{"-c", `"$0" fix --write "$@" 2>&1 >/dev/null`, binary}, choice...)...)
		_, script, _ := strings.Cut(said, "up to date:\n")
		w.run(0, "sh", "-ec", script)
	}
	report := w.report(2, "--config=.", types+",google_compute_router")
	if summary := report.Get("summary"); summary.Get("changed").Text() != "1" || summary.Get("in_sync").Text() != "2" {
		t.Errorf("want only the ledger's change left, in %s", report.Get("resources"))
	}
}

func TestDecidingOnATerminalOfEightyColumns(t *testing.T) {
	w := newWorld(t, everydayCloud)
	w.driftscan(0, "demo", "--out=example")
	socket, tmuxProgram := filepath.Join(t.TempDir(), "tmux"), program("tmux=3.6a", "tmux")
	tmux := func(args ...string) string { return w.run(0, tmuxProgram, append([]string{"-S", socket}, args...)...) }
	tmux("new-session", "-d", "-x", "80", "-y", "200", "-c", w.path("example/repository"), "sh")
	defer tmux("kill-server")
	answer := func(prompt string, keys ...string) {
		w.eventually("it shows "+prompt, func() bool {
			lines := strings.Split(strings.TrimSpace(tmux("capture-pane", "-p")), "\n")
			return strings.Contains(lines[len(lines)-1], prompt)
		})
		t.Log(strings.TrimSpace(tmux("capture-pane", "-p")))
		tmux("send-keys", "-R")
		tmux(append([]string{"send-keys"}, keys...)...)
	}
	start := "PS1=; " + binary + " fix --all --snapshot live.jsonl --interactive; echo exit $?"
	code := func() string { return w.run(0, "sh", "-c", "find example -type f | sort | xargs cat") }
	before := code()

	tmux("send-keys", start, "Enter")
	answer("[k]eep", "k", "Enter")
	answer("[q]uit", "C-c")
	answer("exit 1", start, "Enter")
	if code() != before {
		t.Fatal("Ctrl-C wrote something")
	}
	answer("[k]eep", "k", "Enter")
	answer("a[c]cept", "c", "Enter")
	answer("Why?", "until the migration", "Enter")
	answer("how long", "Enter")
	answer("[q]uit", "q", "Enter")
	answer("exit 2", "")
	settings, _ := os.ReadFile(w.path("example/repository/.driftscan.yaml"))
	if code() == before || !strings.Contains(string(settings), "until the migration") {
		t.Errorf("nothing was kept, or the settings are:\n%s", settings)
	}
}
