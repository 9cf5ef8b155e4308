package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"

	"driftscan/internal/base/value"
	"driftscan/internal/testing/fakegcp"
	"driftscan/internal/testing/plugintest"
)

var update = flag.Bool("update", false, "write what scripts print into their expected files")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"driftscan": main, "terraform-provider-google": plugintest.Serve})
}

// Each script starts with a fake cloud that holds testdata/cloud.json, and its state in main.tfstate.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           "../../testdata/script",
		UpdateScripts: *update,
		Setup:         setUpScript,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":       exits,
			"cloud":       cloud,
			"requests":    requests,
			"state":       editState,
			"pick":        pick,
			"replace":     replace,
			"resave":      resave,
			"mode":        mode,
			"same-report": sameReport,
			"valid":       valid,
			"provider":    provider,
		},
	})
}

func setUpScript(env *testscript.Env) error {
	root, rootErr := filepath.Abs("../..")
	content, readErr := os.ReadFile("../../testdata/cloud.json")
	assets, parseErr := fakegcp.ParseAssets(content)
	state, stateErr := os.ReadFile("../../testdata/states/provider-7.json")
	if err := errors.Join(rootErr, readErr, parseErr, stateErr); err != nil {
		return err
	}
	server := fakegcp.Start(fakegcp.Cloud{Assets: assets})
	env.Defer(server.Close)
	env.Values["server"] = server
	env.Vars = append(env.Vars, server.Environ()...)
	env.Setenv("ROOT", root)
	env.Setenv("SERVER", server.URL)
	env.Setenv("NUMBER", fakegcp.ProjectNumber("lantern-prod"))
	return os.WriteFile(filepath.Join(env.WorkDir, "main.tfstate"), state, 0o600)
}

// exits CODE PROGRAM ARGS... runs a program that must end with that exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// jsonArgument reads JSON, or "-" for nothing.
func jsonArgument(text string) value.Value {
	if text == "-" {
		return value.Value{}
	}
	return value.MustParse(text)
}

// state FILE NAME PATH JSON edits the resource of that name. A path is below its attributes, or
// with "/" in front below the resource. "/" alone is the resource.
func editState(ts *testscript.TestScript, _ bool, args []string) {
	state := value.MustParse(ts.ReadFile(args[0]))
	hasName := func(r value.Value) bool { return r.Get("name").Text() == args[1] }
	i := slices.IndexFunc(state.Get("resources").Items(), hasName)
	path, ok := strings.CutPrefix(args[2], "/")
	if !ok {
		path = "instances.0.attributes." + path
	}
	state = fakegcp.Edit(state, strings.TrimSuffix(fmt.Sprintf("resources.%d.%s", i, path), "."), jsonArgument(args[3]))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(state.String()), 0o600))
}

// replace FILE OLD NEW replaces the first occurrence of a text.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	before, after, found := strings.Cut(ts.ReadFile(args[0]), args[1])
	if !found {
		ts.Fatalf("%s lacks %s", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(before+args[2]+after), 0o600))
}

// resave FILE ENCODING saves a file again as Windows tools do, with CRLF.
func resave(ts *testscript.TestScript, _ bool, args []string) {
	encoder := unicode.UTF8BOM.NewEncoder()
	switch args[1] {
	case "utf-16":
		encoder = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	case "utf-16be-unmarked":
		encoder = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder()
	}
	content, err := encoder.String(strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "\r\n"))
	ts.Check(errors.Join(err, os.WriteFile(ts.MkAbs(args[0]), []byte(content), 0o600)))
}

// mode FILE OCTAL checks a file's permissions.
func mode(ts *testscript.TestScript, _ bool, args []string) {
	info, err := os.Stat(ts.MkAbs(args[0]))
	ts.Check(err)
	got := fmt.Sprintf("%04o", info.Mode().Perm())
	if got != args[1] {
		ts.Fatalf("%s has mode %s, want %s", args[0], got, args[1])
	}
}
