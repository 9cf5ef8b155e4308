package gate

import (
	"github.com/go-json-experiment/json"

	"driftscan/internal/base/value"
	"driftscan/internal/review/findings"
)

type divergenceKey struct {
	findings.Key
	address, path string
}

func keyOfDivergence(d findings.Divergence) divergenceKey {
	return divergenceKey{d.Key(), d.Address, d.Path.String()}
}

func (b *Baseline) readDivergence(stream value.Stream) error {
	var d findings.Divergence
	if err := json.UnmarshalDecode(stream.Decoder, &d); err != nil {
		return err
	}
	b.divergences[keyOfDivergence(d)] = d.Values()
	return nil
}

// noveltyOf never takes a masked value for known, since nothing shows that it is the same.
func (b *Baseline) noveltyOf(d findings.Divergence) findings.Novelty {
	was, found := b.divergences[keyOfDivergence(d)]
	switch {
	case !found:
		return findings.New
	case !was.Masked() && !d.Values().Masked() && value.Equal(was.State, d.Configured) && value.Equal(was.Live, d.Live):
		return findings.Known
	default:
		return findings.Altered
	}
}
