package pluginscan

import (
	"errors"
	"strings"

	"driftscan/internal/base/secret"
	"driftscan/internal/base/value"
	"driftscan/internal/compare/drift"
	"driftscan/internal/live/plugin"
	"driftscan/internal/types/schema"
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
	text := err.Error()
	for _, values := range []value.Value{r.Instance.Object.Attributes(), jsonOf(r.live.Value)} {
		for _, hidden := range r.secretsIn(r.read.Schema, values) {
			text = strings.ReplaceAll(text, hidden, secret.Mask)
		}
	}
	text, _, _ = strings.Cut(text, "\nDetails:") // the API's answer once more, as JSON
	text = strings.Join(strings.Fields(text), " ")
	const longest = 500
	text = secret.Hide(text)
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return errors.New(text)
}

// secretsIn returns the texts in a block's item that a report would mask, since a provider's error may quote them.
func (r *reading) secretsIn(block *schema.Field, item value.Value) []string {
	var secrets []string
	for _, field := range block.Fields {
		v := item.Get(field.Name)
		if field.IsBlock() {
			for _, inner := range v.Items() {
				secrets = append(secrets, r.secretsIn(field, inner)...)
			}
			continue
		}
		isSensitive := r.read.Unjudged(drift.Unknown, "", drift.Options{}).IsSensitive(field)
		entries := append([]value.Member{{Name: field.Name, Value: v}}, v.Members()...)
		for _, entry := range entries {
			for _, text := range append(entry.Value.Texts(), entry.Value.Text()) {
				const shortest = 4 // anything shorter would be found in every message
				if len(text) >= shortest && (isSensitive || secret.Likely(entry.Name, text)) {
					secrets = append(secrets, text)
				}
			}
		}
	}
	return secrets
}
