package findings

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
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
