package eval

import (
	"cmp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"driftscan/internal/base/value"
	"driftscan/internal/code/tfconfig"
)

// Instance is one instance of a resource or a data source.
type Instance struct {
	Address, Type string
	IsData        bool
	// Arguments has what the code sets, and each nested block as a list. What could not be worked out is unknown.
	Arguments value.Value
	// Sensitive has the dotted paths of the arguments that draw on a sensitive value.
	Sensitive []string
	// StoredAs is its address in the state, or "" if the state lacks it.
	StoredAs string
	// IsImported marks one that an import block is for. ImportID is that block's, if it is known.
	IsImported bool
	ImportID   string

	block *hclsyntax.Block
	scope *scope
}

func (i *Instance) checkPreconditions() {
	for _, lifecycle := range tfconfig.BlocksNamed(i.block.Body, "lifecycle") {
		i.scope.check(tfconfig.BlocksNamed(lifecycle.Body, "precondition"), i.Address)
	}
}

// Provider returns the arguments of the instance's provider block. They are absent if the code has none.
func (i *Instance) Provider() value.Value {
	m := i.scope.module
	m.lock.Lock()
	defer m.lock.Unlock()
	return m.providerOf(providerNameOf(i.block))
}

// ProviderVersion returns the version of the instance's provider in the lock file, or "".
func (i *Instance) ProviderVersion() string {
	name, _, _ := strings.Cut(providerNameOf(i.block), ".")
	locked := i.scope.module.Config.Versions
	return cmp.Or(locked[name], locked["google"], locked["google-beta"])
}

func providerNameOf(block *hclsyntax.Block) string {
	chosen := block.Body.Attributes["provider"]
	if chosen != nil {
		return addressIn(chosen.Expr)
	}
	name, _, _ := strings.Cut(block.Labels[0], "_")
	return name
}

// Position returns the instance's block, or the call of the installed module that has it.
func (i *Instance) Position() tfconfig.Position {
	where := i.block.DefRange()
	for m := i.scope.module; m.caller != nil && m.Config.IsInstalled(where.Filename); m = m.caller.module {
		where = m.callBlock.DefRange()
	}
	if m := i.scope.module; m.unit != nil && m.Config.IsInstalled(where.Filename) {
		where = m.unit.body.SrcRange
	}
	return tfconfig.PositionOf(where)
}
