package plugin

import (
	"cmp"
	"context"
	"fmt"

	"github.com/zclconf/go-cty/cty"
)

// Stored is a resource as a state has it. It has either JSON or, from Terraform 0.11, Flat.
type Stored struct {
	SchemaVersion int
	JSON          []byte
	Flat          map[string]string
}

// Object is a resource's values, with the data that the provider keeps beside them.
type Object struct {
	Value   cty.Value
	Private []byte
}

// Upgrade returns a stored resource in the shape of the provider's schema.
func (p *Provider) Upgrade(ctx context.Context, s *Schema, stored Stored) (cty.Value, error) {
	if stored.SchemaVersion > s.Version {
		const problem = "a newer provider wrote it (schema version %d, and this one has %d): " +
			"run `terraform init` with the provider that the state is applied with"
		return cty.NilVal, fmt.Errorf(problem, stored.SchemaVersion, s.Version)
	}
	var raw message
	if stored.Flat == nil {
		raw = raw.with(1, stored.JSON)
	}
	for key, text := range stored.Flat {
		raw = raw.with(2, message(nil).withText(1, key).withText(2, text))
	}
	request := message(nil).withText(1, s.Name).withNumber(2, stored.SchemaVersion).with(3, raw)
	reply, err := p.call(ctx, upgrade, request)
	if err := cmp.Or(err, reply.refusal(2)); err != nil {
		return cty.NilVal, err
	}
	return reply.value(s.Type)
}

// Read returns a resource as it is now. Its value is null if the provider takes it for gone.
func (p *Provider) Read(ctx context.Context, s *Schema, prior Object) (Object, error) {
	request, err := message(nil).withText(1, s.Name).with(3, prior.Private).withValues(2, s.Type, prior.Value)
	if err != nil {
		return Object{}, err
	}
	reply, err := p.call(ctx, read, request)
	if err := cmp.Or(err, reply.refusal(2)); err != nil {
		return Object{}, err
	}
	fresh, err := reply.value(s.Type)
	return Object{Value: fresh, Private: reply.first(3)}, err
}

// Plan is what a provider would make of a resource.
type Plan struct {
	State cty.Value
	// Replaces has the dotted paths that force replacement.
	Replaces []string
}

// Plan asks what it would take to bring a resource to a configuration.
func (p *Provider) Plan(ctx context.Context, s *Schema, prior Object, proposed, config cty.Value) (Plan, error) {
	request := message(nil).withText(1, s.Name).with(5, prior.Private)
	request, err := request.withValues(2, s.Type, prior.Value, proposed, config)
	if err != nil {
		return Plan{}, err
	}
	reply, err := p.call(ctx, plan, request)
	if err := cmp.Or(err, reply.refusal(4)); err != nil {
		return Plan{}, err
	}
	var planned Plan
	for _, path := range reply.all(2) {
		planned.Replaces = append(planned.Replaces, path.dotted())
	}
	planned.State, err = reply.value(s.Type)
	return planned, err
}

// Validate returns a Refusal if the provider does not take a configuration.
func (p *Provider) Validate(ctx context.Context, s *Schema, config cty.Value) error {
	allowsWriteOnly := message(nil).withNumber(1, 1)
	request, err := message(nil).withText(1, s.Name).with(3, allowsWriteOnly).withValues(2, s.Type, config)
	if err != nil {
		return err
	}
	reply, err := p.call(ctx, validate, request)
	return cmp.Or(err, reply.refusal(1))
}
