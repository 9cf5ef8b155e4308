package main

import (
	"context"
	"errors"
	"log"
	"net/http/httptest"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/live/plugin"
	"driftscan/internal/testing/toolchain"
)

// startProvider runs a provider whose own requests all go to a dead end.
func startProvider(path, release string, deadEnd *httptest.Server) (*plugin.Provider, error) {
	program, err := plugin.Named(path, "google", release)
	if err != nil {
		return nil, err
	}
	env := append(toolchain.CleanEnv(),
		"GOOGLE_OAUTH_ACCESS_TOKEN=none", "GOOGLE_PROJECT=probe",
		"GOOGLE_REGION=us-central1", "GOOGLE_ZONE=us-central1-a",
		"HTTPS_PROXY="+deadEnd.URL, "GCE_METADATA_HOST="+deadEnd.Listener.Addr().String())
	return plugin.Start(context.Background(), plugin.Options{Program: program, Env: env})
}

// typeProvider asks the provider about one type. Going around Terraform lets us plan one attribute at a time,
// in configurations that would not validate.
type typeProvider struct {
	*plugin.Provider
	schema *plugin.Schema
}

// validate returns the provider's refusals.
func (p typeProvider) validate(config cty.Value) ([]string, error) {
	err := p.Validate(context.Background(), p.schema, config)
	if refusal, ok := errors.AsType[plugin.Refusal](err); ok {
		return refusal, nil
	}
	return nil, err
}

// plan has a refusal, or else the planned state and the dotted paths that force replacement.
type plan struct {
	refusal  string
	state    cty.Value
	replaces []string
}

// plan takes a crash for a refusal: the provider expects only configurations that validate.
func (p typeProvider) plan(prior, proposed, config cty.Value) (plan, error) {
	planned, err := p.Plan(context.Background(), p.schema, plugin.Object{Value: prior}, proposed, config)
	if refusal, ok := errors.AsType[plugin.Refusal](err); ok {
		return plan{refusal: strings.Join(refusal, "\n")}, nil
	}
	if errors.Is(err, plugin.ErrCrashed) {
		log.Printf("a plan of %s crashed the provider", p.schema.Name)
		return plan{refusal: "it crashed"}, nil
	}
	return plan{state: planned.State, replaces: planned.Replaces}, err
}
