package plugin

import (
	"cmp"
	"context"
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/live/plugin/tfplugin5"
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

// request starts one that is about a resource of the type.
func (s *Schema) request() message { return message(nil).withText(tfplugin5.RequestType, s.Name) }

// Upgrade returns a stored resource in the shape of the provider's schema.
func (p *Provider) Upgrade(ctx context.Context, s *Schema, stored Stored) (cty.Value, error) {
	if stored.SchemaVersion > s.Version {
		const problem = "a newer provider wrote it (schema version %d, and this one has %d): " +
			"run `terraform init` with the provider that the state is applied with"
		return cty.NilVal, fmt.Errorf(problem, stored.SchemaVersion, s.Version)
	}
	var raw message
	if stored.Flat == nil {
		raw = raw.with(tfplugin5.RawStateJSON, stored.JSON)
	}
	for key, text := range stored.Flat {
		entry := message(nil).withText(tfplugin5.EntryKey, key).withText(tfplugin5.EntryValue, text)
		raw = raw.with(tfplugin5.RawStateFlat, entry)
	}
	request := s.request().withNumber(tfplugin5.UpgradeVersion, stored.SchemaVersion)
	request = request.with(tfplugin5.UpgradeRawState, raw)
	reply, err := p.call(ctx, upgrade, request)
	if err := cmp.Or(err, reply.refusal(tfplugin5.UpgradeDiagnostics)); err != nil {
		return cty.NilVal, err
	}
	return reply.first(tfplugin5.ReplyState).value(s.Type)
}

// Read returns a resource as it is now. Its value is null if the provider takes it for gone.
func (p *Provider) Read(ctx context.Context, s *Schema, prior Object) (Object, error) {
	request := s.request().with(tfplugin5.ReadPrivate, prior.Private)
	request, err := request.withValues(tfplugin5.ReadState, s.Type, prior.Value)
	if err != nil {
		return Object{}, err
	}
	reply, err := p.call(ctx, read, request)
	if err := cmp.Or(err, reply.refusal(tfplugin5.ReadDiagnostics)); err != nil {
		return Object{}, err
	}
	fresh, err := reply.first(tfplugin5.ReplyState).value(s.Type)
	return Object{Value: fresh, Private: reply.first(tfplugin5.ReadReplyPrivate)}, err
}

// Import returns what Read needs to read the resource that an import id names. It changes nothing.
func (p *Provider) Import(ctx context.Context, s *Schema, id string) (Object, error) {
	reply, err := p.call(ctx, importing, s.request().withText(tfplugin5.ImportID, id))
	if err := cmp.Or(err, reply.refusal(tfplugin5.ImportDiagnostics)); err != nil {
		return Object{}, err
	}
	for _, imported := range reply.all(tfplugin5.ImportResources) {
		if imported.text(tfplugin5.ImportedType) == s.Name {
			state, err := imported.first(tfplugin5.ImportedState).value(s.Type)
			return Object{Value: state, Private: imported.first(tfplugin5.ImportedPrivate)}, err
		}
	}
	return Object{}, Refusal{"it gave no resource of that type"}
}

// Plan is what a provider would make of a resource.
type Plan struct {
	State cty.Value
	// Replaces has the dotted paths that force replacement.
	Replaces []string
}

// Plan asks what it would take to bring a resource to a configuration.
func (p *Provider) Plan(ctx context.Context, s *Schema, prior Object, proposed, config cty.Value) (Plan, error) {
	request := s.request().with(tfplugin5.PlanPrivate, prior.Private)
	request, err := request.withValues(tfplugin5.PlanPrior, s.Type, prior.Value, proposed, config)
	if err != nil {
		return Plan{}, err
	}
	reply, err := p.call(ctx, plan, request)
	if err := cmp.Or(err, reply.refusal(tfplugin5.PlanDiagnostics)); err != nil {
		return Plan{}, err
	}
	var planned Plan
	for _, path := range reply.all(tfplugin5.PlanReplaces) {
		planned.Replaces = append(planned.Replaces, path.dotted())
	}
	planned.State, err = reply.first(tfplugin5.ReplyState).value(s.Type)
	return planned, err
}

// Validate returns a Refusal if the provider does not take a configuration.
func (p *Provider) Validate(ctx context.Context, s *Schema, config cty.Value) error {
	allowsWriteOnly := message(nil).withNumber(tfplugin5.CapabilityWriteOnly, 1)
	request := s.request().with(tfplugin5.ValidateCapabilities, allowsWriteOnly)
	request, err := request.withValues(tfplugin5.ValidateConfig, s.Type, config)
	if err != nil {
		return err
	}
	reply, err := p.call(ctx, validate, request)
	return cmp.Or(err, reply.refusal(tfplugin5.ValidateDiagnostics))
}
