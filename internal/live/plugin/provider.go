// Package plugin runs a Terraform provider, and speaks to it in plugin protocol 5. It has no call that applies.
package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"driftscan/internal/live/plugin/tfplugin5"
)

// Options say how to run a provider.
type Options struct {
	Program string
	Env     []string
	// Settings are string arguments of the provider's block, such as its project.
	Settings map[string]string
	// Timeout is how long one call may take. Zero is two minutes.
	Timeout time.Duration
	// OnCrash, if set, is given the first lines of a crash's trace.
	OnCrash func(lines []string)
	// OnResponse, if set, is given each answer that the provider gets, one at a time and by the time Close returns.
	OnResponse func(Response)
}

// ErrCrashed means that a call ended the provider's process, even when it ran alone.
var ErrCrashed = errors.New("the provider crashed")

// Provider is a configured provider, which is started again when it crashes or hangs. It is safe for concurrent use.
type Provider struct {
	options Options
	// lifetime is that of every process.
	lifetime context.Context
	own      *Schema
	schemas  map[string]func() (*Schema, error)

	// turn is shared by calls. It is held alone to replace the process, and to find the call that crashes it.
	turn    sync.RWMutex
	process *process
	// spoiled marks a process that is to be replaced before the next call.
	spoiled atomic.Bool
	// failure is why there will be no further process.
	failure error
}

// Start runs and configures a provider. It ends with ctx, or on Close.
func Start(ctx context.Context, options Options) (*Provider, error) {
	options.Timeout = cmp.Or(options.Timeout, 2*time.Minute)
	p := &Provider{options: options, lifetime: ctx}
	if err := p.start(); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Provider) start() (err error) {
	p.process, err = startProcess(p.lifetime, p.options)
	if err == nil {
		err = p.prepare()
	}
	if err != nil {
		p.stop()
		return cmp.Or(context.Cause(p.lifetime), fmt.Errorf("the provider %s: %w", p.options.Program, err))
	}
	return nil
}

// prepare asks each new process for its schemas, which some providers must be asked before anything else.
func (p *Provider) prepare() error {
	reply, err := p.process.call(p.lifetime, p.options.Timeout, getSchema, nil)
	if err := cmp.Or(err, reply.refusal(tfplugin5.SchemasDiagnostics)); err != nil {
		return fmt.Errorf("it gave no schema: %w", err)
	}
	if p.own == nil {
		p.own, err = decodeSchema("provider", reply.first(tfplugin5.SchemasProvider))
		if err != nil {
			return err
		}
		p.schemas = map[string]func() (*Schema, error){}
		for _, entry := range reply.all(tfplugin5.SchemasResources) {
			name, encoded := entry.text(tfplugin5.EntryKey), entry.first(tfplugin5.EntryValue)
			p.schemas[name] = sync.OnceValues(func() (*Schema, error) { return decodeSchema(name, encoded) })
		}
	}
	const terraformVersion = "1.15.5"
	config := p.own.configWith(p.options.Settings)
	request := message(nil).withText(tfplugin5.ConfigureVersion, terraformVersion)
	request, err = request.withValues(tfplugin5.ConfigureConfig, p.own.Type, config)
	if err == nil {
		reply, err = p.process.call(p.lifetime, p.options.Timeout, configure, request)
	}
	if err != nil {
		return fmt.Errorf("it could not be configured: %w", err)
	}
	return reply.refusal(tfplugin5.ConfigureDiagnostics)
}

func (p *Provider) stop() {
	if p.process != nil {
		p.process.stop(p.options)
		p.process = nil
	}
}

// Close returns once the provider's process has ended.
func (p *Provider) Close() {
	p.turn.Lock()
	defer p.turn.Unlock()
	p.stop()
	p.failure = errors.New("the provider was closed")
}

// Takes reports whether the provider's own block has an argument.
func (p *Provider) Takes(argument string) bool { return p.own.Type.HasAttribute(argument) }

// ErrNoSuchType means that a provider lacks a resource type.
var ErrNoSuchType = errors.New("the provider has no such type")

// Schema returns that of a resource type.
func (p *Provider) Schema(resourceType string) (*Schema, error) {
	decode := p.schemas[resourceType]
	if decode == nil {
		return nil, ErrNoSuchType
	}
	return decode()
}

// call repeats a call that a crash cut off, alone, so that only the one which causes the crash fails.
func (p *Provider) call(ctx context.Context, m method, request message) (message, error) {
	if p.spoiled.Load() {
		p.turn.Lock()
		p.renew()
		p.turn.Unlock()
	}
	p.turn.RLock()
	reply, err := p.callOnce(ctx, m, request)
	p.turn.RUnlock()
	if !errors.Is(err, ErrCrashed) {
		return reply, err
	}
	p.turn.Lock()
	defer p.turn.Unlock()
	p.renew()
	return p.callOnce(ctx, m, request)
}

// renew replaces a spoiled process. The caller has the turn alone.
func (p *Provider) renew() {
	if p.spoiled.Swap(false) && p.failure == nil {
		p.stop()
		p.failure = p.start()
	}
}

func (p *Provider) callOnce(ctx context.Context, m method, request message) (message, error) {
	if p.failure != nil {
		return nil, p.failure
	}
	reply, err := p.process.call(ctx, p.options.Timeout, m, request)
	code := status.Code(err)
	switch {
	case err == nil:
		return reply, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case code == codes.Unknown || code == codes.Unimplemented: // the provider's own answer
		return nil, Refusal{status.Convert(err).Message()}
	}
	p.spoiled.Store(true)
	if code == codes.DeadlineExceeded && p.process.isResponsive(ctx, p.options.Timeout) {
		return nil, fmt.Errorf("the provider gave no answer in %s", p.options.Timeout)
	}
	return nil, ErrCrashed
}
