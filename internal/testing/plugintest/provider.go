// Package plugintest is a provider for tests, which a test binary serves when it is run as one.
// It is no part of the driftscan binary.
//
// Its cloud is the file live.json in the folder that FolderVariable names. That has each resource's attributes by
// id, or one of these words: "crash", "hang", "denied", "leaky" for an error that quotes the token, or "hidden" for
// a 403 that is taken for gone. Each call is added to the file calls.log there, with the id of the process.
package plugintest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"

	goplugin "github.com/hashicorp/go-plugin"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"

	"driftscan/internal/live/plugin"
)

// FolderVariable names the folder of the provider's files.
const FolderVariable = "FAKE_PROVIDER_FOLDER"

// Serve runs the provider until it is killed.
func Serve() {
	goplugin.Serve(&goplugin.ServeConfig{
		HandshakeConfig: plugin.Handshake,
		Plugins:         goplugin.PluginSet{"provider": served{}},
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			return grpc.NewServer(append(options, grpc.UnknownServiceHandler(handle))...)
		},
	})
}

type served struct {
	goplugin.NetRPCUnsupportedPlugin
}

func (served) GRPCServer(*goplugin.GRPCBroker, *grpc.Server) error { return nil }

func (served) GRPCClient(context.Context, *goplugin.GRPCBroker, *grpc.ClientConn) (any, error) {
	return nil, errors.ErrUnsupported
}

func inFolder(name string) string { return filepath.Join(os.Getenv(FolderVariable), name) }

func record(words ...any) {
	file := must(os.OpenFile(inFolder("calls.log"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600))
	defer file.Close()
	must(fmt.Fprintln(file, append([]any{os.Getpid()}, words...)...))
}

// handle takes every call, as a message of which no field is known.
func handle(_ any, stream grpc.ServerStream) error {
	var incoming, outgoing emptypb.Empty
	if err := stream.RecvMsg(&incoming); err != nil {
		return err
	}
	request := []byte(incoming.ProtoReflect().GetUnknown())
	name, _ := grpc.MethodFromServerStream(stream)
	var reply []byte
	method := path.Base(name)
	switch method {
	case "GetSchema":
		record(method)
		reply = schemas()
	case "Configure":
		record(method, textOf(valueIn(request, 2, providerType), "region"))
	case "UpgradeResourceState":
		record(method)
		reply = valueField(decode(fieldOf(fieldOf(request, 3), 1)))
	case "ReadResource":
		prior := valueIn(request, 2, resourceType)
		record(method, textOf(prior, "id"), textOf(prior, "region"), string(fieldOf(request, 3)))
		reply = read(prior)
	case "PlanResourceChange":
		record(method)
		reply = plan(valueIn(request, 2, resourceType), valueIn(request, 3, resourceType))
	default:
		record(method)
		return errors.ErrUnsupported
	}
	outgoing.ProtoReflect().SetUnknown(reply)
	return stream.SendMsg(&outgoing)
}

// decode drops the attributes that the schema lacks, as the real provider does.
func decode(stored []byte) cty.Value {
	var attributes map[string]json.RawMessage
	check(json.Unmarshal(stored, &attributes))
	maps.DeleteFunc(attributes, func(name string, _ json.RawMessage) bool { return !resourceType.HasAttribute(name) })
	return must(ctyjson.Unmarshal(must(json.Marshal(attributes)), resourceType))
}

func read(prior cty.Value) []byte {
	var cloud map[string]json.RawMessage
	check(json.Unmarshal(must(os.ReadFile(inFolder("live.json"))), &cloud))
	log.Print("[DEBUG] the token is ", textOf(prior, "token"))
	live := cloud[textOf(prior, "id")]
	switch string(live) {
	case `"crash"`:
		panic("the fake provider fell over")
	case `"hang"`:
		select {}
	case `"denied"`:
		return errorField(2, "googleapi: Error 403: denied")
	case `"leaky"`:
		return errorField(2, "cannot read with "+textOf(prior, "token"))
	case `"hidden"`:
		if os.Getenv("TF_LOG") == "DEBUG" {
			log.Print("[DEBUG] Google API Response Details:\nHTTP/2.0 403 Forbidden\r")
		}
		return valueField(cty.NullVal(resourceType))
	case "":
		return valueField(cty.NullVal(resourceType))
	}
	members := prior.AsValueMap()
	for name, v := range decode(live).AsValueMap() {
		if !v.IsNull() {
			members[name] = v
		}
	}
	return valueField(cty.ObjectVal(members))
}

// plan takes a tier in either case for the same, and replaces a resource to change its disk.
// A resource that has a disk gets an "ssd" by default.
func plan(prior, proposed cty.Value) []byte {
	members := proposed.AsValueMap()
	if textOf(prior, "disk") != "" && textOf(proposed, "disk") == "" {
		members["disk"] = cty.StringVal("ssd")
	}
	if strings.EqualFold(textOf(prior, "tier"), textOf(proposed, "tier")) {
		members["tier"] = prior.GetAttr("tier")
	}
	if textOf(prior, "tier") == "UNPLANNABLE" {
		return errorField(4, "this tier cannot be left")
	}
	reply := valueField(cty.ObjectVal(members))
	if textOf(prior, "disk") != textOf(cty.ObjectVal(members), "disk") {
		reply = append(reply, field(2, field(1, textField(1, "disk")))...)
	}
	return reply
}

func textOf(object cty.Value, name string) string {
	if object.GetAttr(name).IsNull() {
		return ""
	}
	return object.GetAttr(name).AsString()
}

func must[T any](result T, err error) T {
	check(err)
	return result
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
