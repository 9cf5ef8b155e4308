package pluginscan

import (
	"context"
	"errors"
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/compare/drift"
	"driftscan/internal/live/plugin"
)

// reading is one resource on its way through the provider.
type reading struct {
	Target
	// read is what has been read so far.
	read     drift.Reading
	provider *provider
	schema   *plugin.Schema
	// stored is in the provider's schema. The value of live is null if the provider takes it for gone.
	stored, live plugin.Object
	// filled has what both were given of the provider block's defaults.
	filled map[string]cty.Value
}

// takeSlot waits until one more resource may be read. The caller calls release.
func (s *Scanner) takeSlot() (release func()) {
	s.slots <- struct{}{}
	return func() { <-s.slots }
}

// prepare gives a reading its provider, and its type's schema there.
func (s *Scanner) prepare(r *reading) (err error) {
	if r.provider, err = s.providerOf(r.Target); err != nil {
		return err
	}
	if r.schema, err = r.provider.Schema(r.Instance.Type); err != nil {
		return err
	}
	r.read.Schema = r.provider.fieldsOf(r.Instance.ID.Type, r.schema)
	if r.provider.keepsCrashing(r.Instance.Type) {
		return errKeepsCrashing
	}
	return nil
}

// read returns a reading even with an error.
func (s *Scanner) read(ctx context.Context, target Target) (*reading, error) {
	r := &reading{Target: target, read: drift.Reading{Instance: target.Instance}}
	object := target.Instance.Object
	err := s.prepare(r)
	if errors.Is(err, plugin.ErrNoSuchType) {
		return r, fmt.Errorf("%w: the state was written by a newer provider, or by google-beta", err)
	} else if err != nil {
		return r, err
	}
	stored := plugin.Stored{SchemaVersion: object.SchemaVersion, JSON: object.JSON(), Flat: object.Flat()}
	upgraded, err := r.provider.Upgrade(ctx, r.schema, stored)
	if err != nil {
		return r, r.explain(err)
	}
	if lacksID(upgraded) {
		return r, errors.New("the state has no id for it") // the provider would call it gone, and ask nobody
	}
	r.filled = s.leftToProvider(target, upgraded)
	r.stored = plugin.Object{Value: with(upgraded, r.filled), Private: object.Private}
	r.live, err = r.provider.Read(ctx, r.schema, r.stored)
	if err != nil {
		return r, r.explain(err)
	}
	r.live.Value = with(r.live.Value, r.filled)
	if r.lostIdentity() {
		return r, errForeignAnswer
	}
	r.read.Instance = target.Instance.With(jsonOf(r.stored.Value))
	r.read.Values.Got = jsonOf(r.live.Value)
	r.read.Values.Want, err = r.read.Instance.AttributesIn(r.read.Schema)
	return r, err
}

func lacksID(stored cty.Value) bool {
	if stored.IsNull() || !stored.IsKnown() {
		return true
	}
	return isText(stored, "id") && textOf(stored, "id") == ""
}

// plan asks what it would take to bring the live resource to a configuration.
func (r *reading) plan(ctx context.Context, config cty.Value) (drift.ProviderPlan, error) {
	planned, err := r.provider.Plan(ctx, r.schema, r.live, r.schema.Proposed(r.live.Value, config), config)
	return drift.ProviderPlan{State: jsonOf(planned.State), Replaces: planned.Replaces}, err
}

// planBack plans from the live resource to the stored arguments.
func (r *reading) planBack(ctx context.Context) (drift.ProviderPlan, error) {
	config := r.schema.Arguments(r.stored.Value)
	planned, err := r.plan(ctx, config)
	if errors.As(err, new(plugin.Refusal)) { // perhaps of two arguments together, of which the code had only one
		return r.plan(ctx, withoutZeros(config))
	}
	return planned, err
}
