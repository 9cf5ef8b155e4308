package pluginscan

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/parallel"
	"driftscan/internal/base/value"
	"driftscan/internal/compare/drift"
	"driftscan/internal/live/plugin"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// Import names a resource that no state has.
type Import struct {
	ID       catalog.ID
	ImportID string
}

// ErrGone means that the provider finds no such resource.
var ErrGone = errors.New("the provider finds it gone, so the inventory is behind")

// CannotImport means that the provider lacks a resource's type, or does not take its id. Nothing failed to be read.
type CannotImport struct{ error }

// Imported is a resource as the provider has imported and read it. It serves until the Scanner is closed.
type Imported struct {
	// Err is ErrGone, a CannotImport, a StartError or a failed read. The methods are for those without one.
	Err error

	reading *reading
}

// Import reads resources with the provider of a root module's folder, as an import block would. It changes nothing.
func (s *Scanner) Import(ctx context.Context, folder string, wanted []Import) []*Imported {
	all := parallel.Map(wanted, cap(s.slots), func(one Import) *Imported {
		defer s.takeSlot()()
		object := &tfstate.Object{Type: one.ID.Type.Name}
		instance := &tfstate.Instance{Object: object, ID: one.ID, State: new(tfstate.State)}
		r := &reading{Target: Target{Instance: instance, Folder: folder}, read: drift.Reading{Instance: instance}}
		return &Imported{Err: s.importInto(ctx, r, one.ImportID), reading: r}
	})
	var suspects []*reading
	for _, imported := range all {
		if errors.Is(imported.Err, ErrGone) && !imported.reading.stored.Value.IsNull() {
			suspects = append(suspects, imported.reading)
		}
	}
	doubts := s.doubt(ctx, suspects)
	for _, imported := range all {
		if err := doubts[imported.reading]; err != nil {
			imported.Err = err
		}
	}
	return all
}

func (s *Scanner) importInto(ctx context.Context, r *reading, importID string) (err error) {
	if err = s.prepare(r); errors.Is(err, plugin.ErrNoSuchType) {
		return CannotImport{err}
	} else if err != nil {
		return err
	}
	if r.stored, err = r.provider.Import(ctx, r.schema, importID); err != nil {
		return r.explainImport(err)
	}
	if r.live, err = r.provider.Read(ctx, r.schema, r.stored); err != nil {
		return r.explain(err)
	}
	if r.live.Value.IsNull() {
		return ErrGone
	}
	if r.lostIdentity() {
		return errForeignAnswer
	}
	return nil
}

// explainImport goes by the provider's words, since some imports call the API and a refusal has no kind.
func (r *reading) explainImport(err error) error {
	explained := r.explain(err)
	switch text := explained.Error(); {
	case strings.Contains(text, "Cannot find binding"): // it has read the policy
		return ErrGone
	case errors.As(err, new(plugin.Refusal)) && !strings.Contains(text, "googleapi:"):
		return CannotImport{fmt.Errorf("the provider cannot import it: %w", explained)}
	default:
		return explained
	}
}

// Schema returns a new tree of the type's fields, in the running provider.
func (i *Imported) Schema() *schema.Field { return i.reading.schema.Fields() }

// Live returns all that the provider has read.
func (i *Imported) Live() value.Value { return jsonOf(i.reading.live.Value) }

// Try validates some arguments, and plans them against the live resource.
// Each text of refused is one of the provider's objections. It may quote a secret, but err does not.
func (i *Imported) Try(
	ctx context.Context, arguments value.Value,
) (plan drift.ProviderPlan, refused []string, err error) {
	r := i.reading
	config := r.schema.Arguments(configuredItem(r.read.Schema, arguments, cty.NullVal(r.schema.Type)))
	if err = r.provider.Validate(ctx, r.schema, config); err == nil {
		plan, err = r.plan(ctx, config)
	}
	if refusal, ok := errors.AsType[plugin.Refusal](err); ok {
		return plan, refusal, nil
	} else if err != nil {
		return plan, nil, r.explain(err)
	}
	return plan, nil, nil
}

// Shown returns one of the provider's texts without the resource's secrets.
func (i *Imported) Shown(text string) string { return i.reading.explain(errors.New(text)).Error() }
