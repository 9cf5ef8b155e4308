// Package pluginscan reads resources through the provider's own plugin: those of the types that have no reader,
// and for a cross-check those of the types that have one.
package pluginscan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync"

	"driftscan/internal/code/eval"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/live/gcp"
	"driftscan/internal/live/plugin"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/schema"
)

// Auto is the Options.Source that takes what `terraform init` installed.
const Auto = "auto"

// Options say which plugins to run, and how.
type Options struct {
	// Source is Auto, a provider's program, or a mirror folder.
	Source string
	// Env is the plugins' environment, which has the credentials and the endpoints.
	Env []string
	// Installed is where Auto looks.
	Installed   *plugin.Installations
	Concurrency int
	Log         *slog.Logger
}

// Target is a resource to read.
type Target struct {
	Instance *tfstate.Instance
	// Folder is that of its root module.
	Folder string
	// Defaults has the project, region and zone of its provider block, as far as the code tells them.
	Defaults map[string]string
	// Quota has the quota settings of that block.
	Quota gcp.Quota
	// Written is the resource in the evaluated code, or nil.
	Written *eval.Instance
}

// Scanner runs one process for each provider, from its first use until Close.
type Scanner struct {
	options Options
	// lifetime is that of the processes.
	lifetime context.Context
	end      context.CancelFunc
	// slots limits the resources that are being read.
	slots chan struct{}
	// settings go into every provider's block.
	settings map[string]string

	lock     sync.Mutex
	programs map[programKey]func() (plugin.Package, error)
	// providers are by hash or path, so that root modules with the same provider share its process.
	providers map[string]func() (*provider, error)
}

type programKey struct{ folder, name string }

// provider is a running plugin, with the schemas that it was asked for.
type provider struct {
	*plugin.Provider
	options plugin.Options

	lock    sync.Mutex
	schemas map[string]*schema.Field
	crashes map[string]int
}

// CheckSource refuses a source that is nothing.
func CheckSource(source string) error {
	if _, err := os.Stat(source); err != nil && source != Auto {
		return fmt.Errorf("%w: give auto, a provider's program or a mirror folder", err)
	}
	return nil
}

// New returns a scanner for some targets. It runs nothing yet.
func New(ctx context.Context, options Options, targets []Target) *Scanner {
	s := &Scanner{
		options:   options,
		slots:     make(chan struct{}, max(options.Concurrency, 1)),
		settings:  sharedDefaults(targets),
		programs:  map[programKey]func() (plugin.Package, error){},
		providers: map[string]func() (*provider, error){},
	}
	s.options.Env = slices.Concat(options.Env, sharedQuota(targets))
	s.lifetime, s.end = context.WithCancel(ctx)
	return s
}

// Warm starts the targets' providers, so that they are ready when the first resource is to be read.
func (s *Scanner) Warm(targets []Target) {
	for _, target := range targets {
		_, _ = s.providerOf(target) // reading the target reports the error
	}
}

// Close returns once every process has ended.
func (s *Scanner) Close() {
	s.end()
	s.lock.Lock()
	defer s.lock.Unlock()
	for _, start := range s.providers {
		if p, err := start(); err == nil {
			p.Close()
		}
	}
}

// once returns what compute gave the first time that it was called for a key.
func once[K comparable, V any](
	lock *sync.Mutex, results map[K]func() (V, error), key K, compute func() (V, error),
) (V, error) {
	lock.Lock()
	if results[key] == nil {
		results[key] = sync.OnceValues(compute)
	}
	result := results[key]
	lock.Unlock()
	return result()
}

// StartError means that none of a provider's resources can be read.
type StartError struct{ error }

func (s *Scanner) providerOf(target Target) (*provider, error) {
	key := programKey{folder: target.Folder, name: "google"}
	if strings.Contains(target.Instance.Provider, "google-beta") {
		key.name = "google-beta"
	}
	found, err := once(&s.lock, s.programs, key, func() (plugin.Package, error) { return s.find(key) })
	if err != nil {
		return nil, StartError{err}
	}
	start := func() (*provider, error) { return s.start(found.Program) }
	p, err := once(&s.lock, s.providers, cmp.Or(found.Hash, found.Program), start)
	if err != nil {
		return nil, StartError{err}
	}
	return p, nil
}

func (s *Scanner) find(key programKey) (plugin.Package, error) {
	if s.options.Source == Auto {
		return s.options.Installed.Find(key.folder, key.name)
	}
	locked, _ := tfconfig.Locked(key.folder, key.name) // without one, any version will do
	program, err := plugin.Named(s.options.Source, key.name, locked.Version)
	return plugin.Package{Program: program}, err
}

func (s *Scanner) start(program string) (*provider, error) {
	options := plugin.Options{Program: program, Env: s.options.Env, Settings: s.settings, OnCrash: s.logCrash}
	s.options.Log.Debug("starting the provider", "program", program)
	started, err := plugin.Start(s.lifetime, options)
	if err != nil {
		return nil, err
	}
	if !started.Takes("default_labels") { // version 5 added it
		started.Close()
		return nil, errors.New(program + " is not a Google provider of version 5 or later: upgrade the provider")
	}
	p := &provider{Provider: started, options: options}
	p.schemas, p.crashes = map[string]*schema.Field{}, map[string]int{}
	return p, nil
}
