package findings

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"driftscan/internal/base/secret"
	"driftscan/internal/compare/drift"
)

// Key says which resource a finding is about, from one scan to the next. It holds no value, and survives a move of
// the code, of the address and of the state.
type Key struct {
	// Type is there since functions of the two generations have ids of one form.
	Type, ID, Condition string
	// Managed is set only where the id does not tell: for a resource that only the code has.
	Managed
}

// Key returns that of the resource.
func (r *Resource) Key() Key { return keyOf(r.Type, r.ID, r.Condition, r.Managed()) }

// Key returns that of the divergence's resource.
func (d Divergence) Key() Key { return keyOf(d.Type, d.ID, "", d.Managed()) }

// KeyOf returns that of a result, as its finding has it.
func KeyOf(result *drift.Result) Key {
	inState := Managed{result.StateName(), result.Address()}
	return keyOf(result.ID.Type.Name, result.ID.String(), secret.Hide(result.ID.Detail), inState)
}

// Short returns the key as people see it. Histories and settings store it, so it must never change.
func (k Key) Short() string { return k.Fingerprint("key", "")[:12] }

func keyOf(typeName, id, condition string, inState Managed) Key {
	key := Key{Type: typeName, ID: id, Condition: condition}
	if id == "" {
		key.Managed = inState
	}
	return key
}

// Fingerprint returns 32 hexadecimal digits for one kind of finding on the resource, at a path or on all of it.
// Code scanning stores them, so they must never change.
func (k Key) Fingerprint(kind, path string) string {
	parts := []string{kind, k.Type, k.ID + k.Condition, path}
	if k.Managed != (Managed{}) {
		parts = append(parts, k.State, k.Address)
	}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\n")))
	return hex.EncodeToString(sum[:16])
}
