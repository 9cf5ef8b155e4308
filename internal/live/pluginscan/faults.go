package pluginscan

import (
	"errors"
	"strings"

	"driftscan/internal/base/secret"
	"driftscan/internal/compare/drift"
	"driftscan/internal/live/plugin"
	"driftscan/internal/types/secrecy"
)

func (s *Scanner) logCrash(lines []string) {
	for _, line := range lines {
		s.options.Log.Debug("the provider crashed", "line", secret.Hide(line))
	}
}

// mostCrashes is how often one type may crash a provider. Each costs two starts, during which nothing is read.
const mostCrashes = 5

var errKeepsCrashing = errors.New("the provider keeps crashing on this type, so it was not asked again")

func (p *provider) keepsCrashing(resourceType string) bool {
	p.lock.Lock()
	defer p.lock.Unlock()
	return p.crashes[resourceType] >= mostCrashes
}

// explain returns a call's failure as a report may show it.
func (r *reading) explain(err error) error {
	if errors.Is(err, plugin.ErrCrashed) {
		r.provider.lock.Lock()
		defer r.provider.lock.Unlock()
		r.provider.crashes[r.schema.Name]++
		return errors.New("the provider crashed on it: --debug shows the start of the trace")
	}
	var secrets secrecy.Texts
	rules := r.read.Unjudged(drift.Unknown, "", drift.Options{}).Secrecy()
	rules.Collect(&secrets, r.read.Schema, r.Instance.Object.Attributes())
	rules.Collect(&secrets, r.read.Schema, jsonOf(r.live.Value))
	text := secrets.Mask(err.Error())
	text, _, _ = strings.Cut(text, "\nDetails:") // the API's answer once more, as JSON
	text = strings.Join(strings.Fields(text), " ")
	const longest = 500
	text = secret.Hide(text)
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return errors.New(text)
}
