package plugin

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
)

// Handshake is what Terraform and a provider of protocol 5 know each other by.
var Handshake = goplugin.HandshakeConfig{
	ProtocolVersion:  5,
	MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
	MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
}

// method is one of the protocol's. These are all that we ever call: none of them changes anything.
type method string

const (
	getSchema method = "GetSchema"
	configure method = "Configure"
	validate  method = "ValidateResourceTypeConfig"
	upgrade   method = "UpgradeResourceState"
	read      method = "ReadResource"
	importing method = "ImportResourceState"
	plan      method = "PlanResourceChange"
)

// process is one run of a provider's program.
type process struct {
	client *goplugin.Client
	conn   *grpc.ClientConn
	kill   context.CancelFunc
	log    *logWatcher
	// sockets is a folder of our own, since a killed program leaves its socket behind.
	sockets string
}

// connection is the go-plugin plugin whose client is the bare connection.
type connection struct {
	goplugin.NetRPCUnsupportedPlugin
}

func (connection) GRPCServer(*goplugin.GRPCBroker, *grpc.Server) error { return errors.ErrUnsupported }

func (connection) GRPCClient(_ context.Context, _ *goplugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return conn, nil
}

// startProcess runs a program until ctx ends or stop is called.
func startProcess(ctx context.Context, options Options) (*process, error) {
	sockets, err := os.MkdirTemp("", "driftscan")
	if err != nil {
		return nil, err
	}
	ctx, kill := context.WithCancel(ctx)
	command := exec.CommandContext(ctx, options.Program)
	command.Env = append(environment(options), goplugin.EnvUnixSocketDir+"="+sockets)
	tieToParent(command)
	p := &process{kill: kill, sockets: sockets, log: &logWatcher{onResponse: options.OnResponse}}
	p.client = goplugin.NewClient(&goplugin.ClientConfig{
		HandshakeConfig:  Handshake,
		Plugins:          goplugin.PluginSet{"provider": connection{}},
		AllowedProtocols: []goplugin.Protocol{goplugin.ProtocolGRPC},
		AutoMTLS:         true,
		Cmd:              command,
		SkipHostEnv:      true,
		StartTimeout:     options.Timeout,
		Logger:           hclog.New(&hclog.LoggerOptions{Level: hclog.Off, Output: io.Discard}),
		Stderr:           p.log,
	})
	protocol, err := p.client.Client()
	if err != nil {
		p.stop(options)
		// The library's message quotes whatever the program printed.
		return nil, errors.New("it could not be run, or did not answer as a provider of plugin protocol 5")
	}
	p.conn = protocol.(*goplugin.GRPCClient).Conn
	return p, nil
}

// environment takes out the variables that would have a provider write its log or its messages to files.
func environment(options Options) []string {
	env := slices.DeleteFunc(slices.Clone(options.Env), func(setting string) bool {
		return strings.HasPrefix(setting, "TF_LOG") || strings.HasPrefix(setting, "TF_ACC")
	})
	// Most of a provider's time goes to collecting garbage around its schemas. A later setting beats this one.
	env = append([]string{"GOGC=300"}, env...)
	if options.OnResponse != nil {
		env = append(env, "TF_LOG=DEBUG")
	}
	return append(env, "TF_LOG_SDK=off", "TF_LOG_SDK_PROTO=off", "TF_LOG_PROVIDER=off")
}

func (p *process) call(ctx context.Context, timeout time.Duration, m method, request message) (message, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var reply message
	err := p.conn.Invoke(ctx, "/tfplugin5.Provider/"+string(m), &request, &reply, grpc.ForceCodec(rawCodec{}))
	return reply, err
}

// isResponsive tells a process in which one call hangs from one that is frozen.
func (p *process) isResponsive(ctx context.Context, timeout time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, min(timeout, 5*time.Second))
	defer cancel()
	var request, reply message
	return p.conn.Invoke(ctx, "/grpc.health.v1.Health/Check", &request, &reply, grpc.ForceCodec(rawCodec{})) == nil
}

// stop returns once the process has ended and all of its log has been seen. It has nothing to save, so it is killed.
func (p *process) stop(options Options) {
	p.kill()
	p.client.Kill()
	_ = os.RemoveAll(p.sockets) // at worst an empty folder stays
	crash := p.log.finish()
	if len(crash) > 0 && options.OnCrash != nil {
		options.OnCrash(crash)
	}
}
