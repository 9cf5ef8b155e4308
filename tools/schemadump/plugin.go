package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/encoding/protowire"

	"driftscan/internal/toolchain"
)

// plugin is a running provider, spoken to in Terraform's plugin protocol 5. Going around Terraform
// lets us plan one attribute at a time, in configurations that would not validate.
type plugin struct {
	process *exec.Cmd
	conn    *grpc.ClientConn
	deadEnd *httptest.Server // where the provider's own requests go
}

func startPlugin(mirror string, config printedBlock) (*plugin, error) {
	binaries, _ := filepath.Glob(filepath.Join(mirror, "*", "hashicorp", "google", "*", "*", "terraform-provider-google*"))
	if len(binaries) == 0 {
		return nil, fmt.Errorf("no provider under %s", mirror)
	}
	p := &plugin{process: exec.Command(binaries[0]), deadEnd: httptest.NewServer(http.NotFoundHandler())}
	p.process.Env = append(toolchain.CleanEnv(),
		"TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2", "PLUGIN_PROTOCOL_VERSIONS=5",
		"GOOGLE_OAUTH_ACCESS_TOKEN=none", "GOOGLE_PROJECT=probe", "GOOGLE_REGION=us-central1", "GOOGLE_ZONE=us-central1-a",
		"HTTPS_PROXY="+p.deadEnd.URL, "GCE_METADATA_HOST="+p.deadEnd.Listener.Addr().String())
	stdout, err := p.process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.process.Start(); err != nil {
		return nil, err
	}
	if err := p.connect(bufio.NewReader(stdout), config); err != nil {
		p.stop()
		return nil, err
	}
	return p, nil
}

func (p *plugin) connect(stdout *bufio.Reader, config printedBlock) error {
	line, err := stdout.ReadString('\n')
	handshake := strings.Split(line, "|")
	if err != nil || len(handshake) < 4 {
		return fmt.Errorf("the provider's handshake was %q", line)
	}
	p.conn, err = grpc.NewClient("unix:"+handshake[3], grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.ForceCodec(rawCodec{}), grpc.MaxCallRecvMsgSize(256<<20)))
	if err != nil {
		return err
	}
	if _, err := p.call("GetSchema", nil); err != nil {
		return err
	}
	reply, err := p.call("Configure", message(nil).with(1, []byte("1.15.5")).withValue(2, object(config.impliedType(), nil)))
	if err != nil {
		return err
	}
	if refusals := errorsIn(reply.all(1)); len(refusals) > 0 {
		return errors.New(refusals[0].text)
	}
	return nil
}

func (p *plugin) stop() {
	_ = p.process.Process.Kill()
	_ = p.process.Wait()
	p.deadEnd.Close()
}

func (p *plugin) call(method string, request message) (message, error) {
	var reply message
	err := p.conn.Invoke(context.Background(), "/tfplugin5.Provider/"+method, &request, &reply)
	return reply, err
}

// refusal is an error diagnostic, with the dotted path that it is about.
type refusal struct{ path, text string }

func (p *plugin) validate(resourceType string, config cty.Value) ([]refusal, error) {
	reply, err := p.call("ValidateResourceTypeConfig", message(nil).with(1, []byte(resourceType)).withValue(2, config))
	return errorsIn(reply.all(1)), err
}

type plan struct {
	state    cty.Value
	replaces []string
	refusals []refusal
}

func (p *plugin) plan(resourceType string, prior, proposed, config cty.Value) (plan, error) {
	reply, err := p.call("PlanResourceChange",
		message(nil).with(1, []byte(resourceType)).withValue(2, prior).withValue(3, proposed).withValue(4, config))
	result := plan{refusals: errorsIn(reply.all(4))}
	if err != nil || len(result.refusals) > 0 {
		return result, err
	}
	for _, path := range reply.all(2) {
		result.replaces = append(result.replaces, dotted(path))
	}
	result.state, err = msgpack.Unmarshal(reply.first(1).first(1), config.Type())
	return result, err
}

func errorsIn(diagnostics []message) []refusal {
	const severityError = 1
	var refusals []refusal
	for _, diagnostic := range diagnostics {
		if severity := diagnostic.first(1); len(severity) == 1 && severity[0] == severityError {
			refusals = append(refusals, refusal{dotted(diagnostic.first(4)), string(diagnostic.first(2)) + ": " + string(diagnostic.first(3))})
		}
	}
	return refusals
}

func dotted(path message) string {
	var names []string
	for _, step := range path.all(1) {
		if name := step.first(1); name != nil {
			names = append(names, string(name))
		}
	}
	return strings.Join(names, ".")
}

// message is an encoded protocol buffer. The few fields that we need are addressed by number.
type message []byte

func (m message) with(number protowire.Number, content []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, number, protowire.BytesType), content)
}

func (m message) withValue(number protowire.Number, v cty.Value) message {
	packed, err := msgpack.Marshal(v, v.Type())
	if err != nil {
		panic(err)
	}
	return m.with(number, message(nil).with(1, packed))
}

func (m message) all(want protowire.Number) []message {
	var found []message
	for len(m) > 0 {
		number, wireType, tagLength := protowire.ConsumeTag(m)
		length := protowire.ConsumeFieldValue(number, wireType, m[tagLength:])
		content := m[tagLength : tagLength+length]
		if wireType == protowire.BytesType {
			content, _ = protowire.ConsumeBytes(content)
		}
		if number == want {
			found = append(found, content)
		}
		m = m[tagLength+length:]
	}
	return found
}

func (m message) first(number protowire.Number) message {
	if found := m.all(number); len(found) > 0 {
		return found[0]
	}
	return nil
}

type rawCodec struct{}

func (rawCodec) Name() string                  { return "proto" }
func (rawCodec) Marshal(v any) ([]byte, error) { return *v.(*message), nil }
func (rawCodec) Unmarshal(data []byte, v any) error {
	*v.(*message) = append(message(nil), data...)
	return nil
}
