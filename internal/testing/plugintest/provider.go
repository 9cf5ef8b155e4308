// Package plugintest is a provider for tests, which a test binary serves when it is run as one.
// It is no part of the driftscan binary.
//
// Its cloud is the file live.json in the folder that FolderVariable names. That has each resource's attributes by
// id, or one of the words in read, each of which stands for a fault or an answer.
// Each call is added to the file calls.log there, with the id of the process.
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
	"driftscan/internal/live/plugin/tfplugin5"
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
		record(method, textOf(valueIn(request, tfplugin5.ConfigureConfig, providerType), "region"))
	case "UpgradeResourceState":
		record(method)
		reply = valueField(decode(fieldOf(fieldOf(request, tfplugin5.UpgradeRawState), tfplugin5.RawStateJSON)))
	case "ReadResource":
		prior := valueIn(request, tfplugin5.ReadState, resourceType)
		record(method, textOf(prior, "id"), textOf(prior, "region"), string(fieldOf(request, tfplugin5.ReadPrivate)))
		reply = read(prior)
	case "PlanResourceChange":
		record(method)
		prior := valueIn(request, tfplugin5.PlanPrior, resourceType)
		reply = plan(prior, valueIn(request, tfplugin5.PlanProposed, resourceType))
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
	live, gone := cloud[textOf(prior, "id")], cty.NullVal(resourceType)
	switch string(live) {
	case `"crash"`:
		panic("the fake provider fell over")
	case `"hang"`:
		select {}
	case `"denied"`:
		return errorField(tfplugin5.ReadDiagnostics, "googleapi: Error 403: denied")
	case `"leaky"`:
		return errorField(tfplugin5.ReadDiagnostics, "cannot read with "+textOf(prior, "token"))
	case `"hidden"`:
		return answered("403 Forbidden", "", gone)
	case `"proxied"`:
		return answered("404 Not Found", "<html>No route</html>", gone)
	case `"gateway"`:
		return answered("200 OK", `{"message": "blocked"}`, without(prior, "tier"))
	case `"nameless"`:
		return answered("200 OK", `{}`, without(prior, "name"))
	case `"cleared"`:
		return answered("200 OK", `{"name": "cleared"}`, without(prior, "tier"))
	case `"flaky"`:
		if !isLogging() {
			return valueField(without(prior, "tier"))
		}
		return valueField(prior)
	case "":
		return answered("404 Not Found", `{"error": {"code": 404, "message": "Not found"}}`, gone)
	}
	members := prior.AsValueMap()
	for name, v := range decode(live).AsValueMap() {
		if !v.IsNull() {
			members[name] = v
		}
	}
	return valueField(cty.ObjectVal(members))
}

func isLogging() bool { return os.Getenv("TF_LOG") == "DEBUG" }

// answered logs an HTTP answer in the real provider's form, and replies with what was made of it.
func answered(status, body string, made cty.Value) []byte {
	if isLogging() {
		const form = "[DEBUG] Response:\nHTTP/1.1 %s\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\n%s"
		log.Printf(form, status, len(body), body, strings.Repeat("-", 53))
	}
	return valueField(made)
}

func without(object cty.Value, name string) cty.Value {
	members := object.AsValueMap()
	members[name] = cty.StringVal("")
	return cty.ObjectVal(members)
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
		return errorField(tfplugin5.PlanDiagnostics, "this tier cannot be left")
	}
	reply := valueField(cty.ObjectVal(members))
	if textOf(prior, "disk") != textOf(cty.ObjectVal(members), "disk") {
		disk := field(tfplugin5.PathSteps, textField(tfplugin5.StepAttribute, "disk"))
		reply = append(reply, field(tfplugin5.PlanReplaces, disk)...)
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
