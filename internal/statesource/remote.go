package statesource

import (
	"context"
	"fmt"
)

func (l *Loader) findRemote(_ context.Context, scheme, _ string) ([]place, error) {
	return nil, fmt.Errorf("driftscan does not read %s:// addresses: pipe `terraform state pull` to --state -", scheme)
}
