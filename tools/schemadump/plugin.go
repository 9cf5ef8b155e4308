package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"driftscan/internal/toolchain"
)

// plugin is a running provider, spoken to in Terraform's plugin protocol 5. Going around Terraform
// lets us plan one attribute at a time, in configurations that would not validate.
type plugin struct {
	binary     string
	configType cty.Type
	deadEnd    *httptest.Server // where the provider's own requests go

	process *exec.Cmd
	conn    *grpc.ClientConn
}

func startPlugin(mirror string, configType cty.Type) (*plugin, error) {
	pattern := filepath.Join(mirror, "*", "hashicorp", "google", "*", "*", "terraform-provider-google*")
	binaries, _ := filepath.Glob(pattern)
	if len(binaries) == 0 {
		return nil, fmt.Errorf("no provider under %s", mirror)
	}
	p := &plugin{binary: binaries[0], configType: configType, deadEnd: httptest.NewServer(http.NotFoundHandler())}
	if err := p.start(); err != nil {
		p.stop()
		return nil, err
	}
	return p, nil
}

func (p *plugin) start() error {
	p.process = exec.Command(p.binary)
	p.process.Env = append(toolchain.CleanEnv(),
		"TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
		"PLUGIN_PROTOCOL_VERSIONS=5", "TF_LOG_SDK=off", "GOGC=400",
		"GOOGLE_OAUTH_ACCESS_TOKEN=none", "GOOGLE_PROJECT=probe",
		"GOOGLE_REGION=us-central1", "GOOGLE_ZONE=us-central1-a",
		"HTTPS_PROXY="+p.deadEnd.URL, "GCE_METADATA_HOST="+p.deadEnd.Listener.Addr().String())
	stdout, err := p.process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := p.process.Start(); err != nil {
		return err
	}
	line, err := bufio.NewReader(stdout).ReadString('\n')
	handshake := strings.Split(line, "|")
	if err != nil || len(handshake) < 4 {
		return fmt.Errorf("the provider's handshake was %q", line)
	}
	p.conn, err = grpc.NewClient("unix:"+handshake[3],
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.ForceCodec(rawCodec{}), grpc.MaxCallRecvMsgSize(256<<20)))
	if err != nil {
		return err
	}
	return p.configure()
}

func (p *plugin) configure() error {
	if _, err := p.call("GetSchema", nil); err != nil {
		return err
	}
	reply, err := p.call("Configure", message(nil).with(1, []byte("1.15.5")).withValue(2, object(p.configType, nil)))
	if err != nil {
		return err
	}
	refusals := errorsIn(reply.all(1))
	if len(refusals) > 0 {
		return errors.New(refusals[0])
	}
	return nil
}

func (p *plugin) kill() {
	if p.conn != nil {
		_ = p.conn.Close()
	}
	if p.process.Process != nil {
		_ = p.process.Process.Kill()
		_ = p.process.Wait()
	}
}

func (p *plugin) stop() {
	p.kill()
	p.deadEnd.Close()
}

func (p *plugin) call(method string, request message) (message, error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	var reply message
	err := p.conn.Invoke(ctx, "/tfplugin5.Provider/"+method, &request, &reply)
	return reply, err
}

// validate returns the provider's refusals.
func (p *plugin) validate(resourceType string, config cty.Value) ([]string, error) {
	allowsWriteOnly := message{1 << 3, 1} // field 1 of the client's capabilities is true
	request := message(nil).with(1, []byte(resourceType)).withValue(2, config).with(3, allowsWriteOnly)
	reply, err := p.call("ValidateResourceTypeConfig", request)
	return errorsIn(reply.all(1)), err
}

// plan has a refusal, or else the planned state and the dotted paths that force replacement.
type plan struct {
	refusal  string
	state    cty.Value
	replaces []string
}

// plan takes a crash for a refusal: the provider expects only configurations that validate.
func (p *plugin) plan(resourceType string, prior, proposed, config cty.Value) (plan, error) {
	request := message(nil).with(1, []byte(resourceType)).
		withValue(2, prior).withValue(3, proposed).withValue(4, config)
	reply, err := p.call("PlanResourceChange", request)
	if err != nil {
		log.Printf("starting the provider again after a plan of %s: %v", resourceType, err)
		p.kill()
		return plan{refusal: "it crashed"}, p.start()
	}
	refusals := errorsIn(reply.all(4))
	if len(refusals) > 0 {
		return plan{refusal: strings.Join(refusals, "\n")}, nil
	}
	var result plan
	for _, path := range reply.all(2) {
		result.replaces = append(result.replaces, dotted(path))
	}
	result.state, err = msgpack.Unmarshal(reply.first(1).first(1), config.Type())
	return result, err
}

// errorsIn returns each error among diagnostics as its summary and its detail, sorted.
// It leaves their paths out, which in deep blocks can end in a sibling's name.
func errorsIn(diagnostics []message) []string {
	const severityError = 1
	var refusals []string
	for _, d := range diagnostics {
		severity := d.first(1)
		if len(severity) == 1 && severity[0] == severityError {
			refusals = append(refusals, fmt.Sprintf("%s: %s", d.first(2), d.first(3)))
		}
	}
	slices.Sort(refusals)
	return refusals
}

func dotted(path message) string {
	var names []string
	for _, step := range path.all(1) {
		name := step.first(1)
		if name != nil {
			names = append(names, string(name))
		}
	}
	return strings.Join(names, ".")
}
