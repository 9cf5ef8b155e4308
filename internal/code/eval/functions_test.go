package eval_test

import (
	"bytes"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"log"
	"os"
	"strings"
	"testing"

	"driftscan/internal/code/eval"
)

// The end-to-end tests hold the same file against real Terraform.
func TestCallsGiveWhatTerraformsDo(t *testing.T) {
	calls, callsErr := os.ReadFile("../../../testdata/calls/calls.txt")
	template, err := os.ReadFile("../../../testdata/calls/note.tpl")
	if callsErr != nil || err != nil {
		t.Fatal(callsErr, err)
	}
	for line := range strings.Lines(string(calls)) {
		call, want, _ := strings.Cut(strings.TrimSpace(line), " ==> ")
		code := files{"main.tf": probe("try(jsonencode(" + call + `), "fails")`), "note.tpl": string(template)}
		if got := evaluate(t, code, eval.Inputs{}).At("probe.it").Arguments.Get("v").Text(); got != want {
			t.Errorf("%s is %s, want %s", call, got, want)
		}
	}
}

func TestWhatOnlyTerraformsOwnRunKnowsIsUnknown(t *testing.T) {
	for _, call := range []string{`pathexpand("~/a")`, `timestamp()`, `try(provider::google::name("a"), "")`} {
		if got := probed(evaluate(t, files{"main.tf": probe(call)}, eval.Inputs{})); got != "unknown" {
			t.Errorf("%s is %s", call, got)
		}
	}
}

func TestRSADecrypt(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 1024)
	if err != nil {
		t.Fatal(err)
	}
	encrypted, _ := rsa.EncryptPKCS1v15(rand.Reader, &key.PublicKey, []byte("plain")) //nolint:staticcheck // as defined
	saved := &pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}
	code := files{
		"main.tf": probe(`rsadecrypt("` + base64.StdEncoding.EncodeToString(encrypted) + `", file("key"))`),
		"key":     string(pem.EncodeToMemory(saved)),
	}
	if got := probed(evaluate(t, code, eval.Inputs{})); got != `"plain"` {
		t.Error(got)
	}
}

func TestAnEphemeralValueIsHiddenButNotSensitive(t *testing.T) {
	const variable = "variable \"key\" {\n  default   = \"k\"\n  ephemeral = true\n}\n"
	e := evaluate(t, files{"main.tf": variable + probe("[issensitive(var.key), ephemeralasnull(var.key)]")},
		eval.Inputs{})
	if got := probed(e); got != "[false,null]" {
		t.Error(got)
	}
}

func TestAFailedCallIsNamedWithItsFileButNeverItsValue(t *testing.T) {
	var logged bytes.Buffer
	log.SetOutput(&logged)
	defer log.SetOutput(os.Stderr)
	for call, want := range map[string]string{
		`upper(yamldecode(file("${path.module}/bad.yaml")))`: "main.tf:2: The call of yamldecode fails on ./bad.yaml",
		`jsondecode(file("absent.json"))`:                    "main.tf:2: The call of file fails on absent.json",
		`file(sensitive("hidden"))`:                          "main.tf:2: The call of file fails",
		`base64decode(sensitive("aGlkZGVu/w=="))`:            "main.tf:2: The call of base64decode fails",
		`cidrsubnet("10.0.0.0/8", "wide", 1)`:                "main.tf:2: The call of cidrsubnet fails",
	} {
		e := evaluate(t, files{"main.tf": probe(call), "bad.yaml": "a: ["}, eval.Inputs{})
		if len(e.Problems) != 1 || e.Problems[0].String() != want || logged.Len() > 0 {
			t.Errorf("%s gives %v, and logs %q", call, e.Problems, &logged)
		}
	}
}

func BenchmarkDistinct(b *testing.B) {
	const items = `flatten([for i in range(100) : [for j in range(200) : "${i}-${j}"]])`
	e := evaluate(b, files{"main.tf": probe("length(toset(distinct(" + items + ")))")}, eval.Inputs{})
	for b.Loop() {
		if again, err := eval.Evaluate(e.Inputs); err != nil || probed(again) != "20000" {
			b.Fatal(err)
		}
	}
}
