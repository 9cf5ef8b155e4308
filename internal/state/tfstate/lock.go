package tfstate

import (
	"strings"
	"time"

	"driftscan/internal/base/value"
)

// Lock is a lock that someone else holds on a state.
type Lock struct {
	Who       string
	Operation string
	Since     time.Time
}

func (l Lock) String() string {
	text := "locked"
	if l.Who != "" {
		text += " by " + l.Who
	}
	if !l.Since.IsZero() {
		text += " since " + l.Since.UTC().Format(time.RFC3339)
	}
	if l.Operation != "" {
		text += " (" + strings.ToLower(strings.TrimPrefix(l.Operation, "OperationType")) + ")"
	}
	return text
}

// MaxLockSize is the largest lock record that is read, in bytes.
const MaxLockSize = 1 << 20

// ParseLock reads Terraform's record of a lock. One that cannot be read is still a lock.
func ParseLock(record []byte) *Lock {
	info, _ := value.Parse(record)
	since, _ := time.Parse(time.RFC3339, info.Get("Created").Text())
	return &Lock{Who: info.Get("Who").Text(), Operation: info.Get("Operation").Text(), Since: since}
}
