package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"driftscan/internal/base/value"
	"driftscan/internal/testing/fakegcp"
)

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
