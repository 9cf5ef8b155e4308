package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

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

// cloud changes the fake cloud. Assets are named by the end of their names.
func cloud(ts *testscript.TestScript, _ bool, args []string) {
	ts.Value("server").(*fakegcp.Server).Update(func(c *fakegcp.Cloud) {
		verb, args := args[0], args[1:]
		switch verb {
		case "set": // ASSET PATH JSON
			c.Set(args[0], args[1], jsonArgument(args[2]))
		case "add": // FILE
			assets, err := fakegcp.ParseAssets([]byte(ts.ReadFile(args[0])))
			ts.Check(err)
			c.Assets = slices.Concat(c.Assets, assets)
		case "policy": // ASSET PATH JSON
			c.SetPolicy(args[0], args[1], jsonArgument(args[2]))
		case "delete": // ASSET
			c.Set(args[0], "", value.Value{})
		case "copy": // ASSET OLD NEW [OLD NEW]...
			c.Assets = append(c.Assets, renamedCopy(c.Assets, args[0], strings.NewReplacer(args[1:]...)))
		case "fail": // PATTERN STATUS REASON MESSAGE [TIMES]
			status, _ := strconv.Atoi(args[1])
			times, _ := strconv.Atoi(args[len(args)-1])
			body := fakegcp.Error(status, args[2], args[3])
			addFault(c, args[0], &fakegcp.Fault{Status: status, Body: body, Times: times})
		case "disable": // PATTERN CONSUMER
			addFault(c, args[0], &fakegcp.Fault{Status: 403, Body: fakegcp.Disabled(args[1])})
		case "hang": // PATTERN
			addFault(c, args[0], &fakegcp.Fault{Hang: true})
		case "mend":
			c.Faults, c.Unreachable = nil, ""
		case "unreachable": // REGION
			c.Unreachable = args[0]
		case "small-pages":
			c.PageSize, c.EmptyPages = 1, true
		case "slow":
			c.Latency = 5 * time.Millisecond
		case "freeze-inventory":
			c.Inventory = c.Assets
		case "place": // NAME PARENT [deleted]
			if c.Parents == nil {
				c.Parents = map[string]string{}
			}
			c.Parents[args[0]] = args[1]
			if len(args) > 2 {
				c.Deleted = append(c.Deleted, filepath.Base(args[0]))
			}
		case "upload": // BUCKET/NAME FILE
			if c.Objects == nil {
				c.Objects = map[string]value.Value{}
			}
			c.Objects[args[0]] = value.MustParse(ts.ReadFile(args[1]))
		case "log": // FILE
			c.Log = value.MustParse(ts.ReadFile(args[0])).Items()
		default:
			ts.Fatalf("unknown verb %s", verb)
		}
	})
}

func renamedCopy(assets []fakegcp.Asset, suffix string, rename *strings.Replacer) fakegcp.Asset {
	i := slices.IndexFunc(assets, func(a fakegcp.Asset) bool { return strings.HasSuffix(a.Name, suffix) })
	return fakegcp.Asset{
		Type: assets[i].Type,
		Name: rename.Replace(assets[i].Name),
		Data: value.MustParse(rename.Replace(assets[i].Data.String())),
	}
}

func addFault(c *fakegcp.Cloud, pattern string, fault *fakegcp.Fault) {
	fault.Match = regexp.MustCompile(pattern)
	c.Faults = append(c.Faults, fault)
}

// requests prints those that the cloud got since the last time, and the most that were in flight.
func requests(ts *testscript.TestScript, _ bool, _ []string) {
	server := ts.Value("server").(*fakegcp.Server)
	for _, r := range server.Requests() {
		if project := r.Header.Get("X-Goog-User-Project"); project != "" {
			r.Body += " billed to " + project
		}
		fmt.Fprintln(ts.Stdout(), r.Method, r.URL, r.Body)
	}
	fmt.Fprintln(ts.Stdout(), "peak", server.Peak())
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
