package report

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"driftscan/internal/base/terminal"
	"driftscan/internal/base/value"
	"driftscan/internal/review/findings"
)

func slackTexts(t *testing.T, r *findings.Report) []string {
	t.Helper()
	message := value.MustParse(render(t, "slack", r, terminal.Screen{}))
	texts := []string{message.Get("text").Text()}
	for _, block := range message.Get("blocks").Items() {
		if !block.At("text.verbatim").True() {
			t.Errorf("Slack would look for mentions in %s", block)
		}
		texts = append(texts, block.At("text.text").Text())
	}
	return texts
}

func TestCloudTextMentionsNobodyInSlack(t *testing.T) {
	const mentions = "` <!channel> <@U012AB3CD> <!subteam^S1> <#C1> <https://example.com|a> @here @Everyone *b* `"
	r := reportOf(2, mentions)
	r.States = append(r.States, "another")
	r.Warnings, r.Resources[0].Reason = []string{mentions}, mentions
	r.Source = findings.Source{Kind: findings.FromSnapshot, Name: mentions}
	all := strings.Join(slackTexts(t, r), "\n")
	if found := regexp.MustCompile(`(?i)[<>]|@here|@everyone`).FindString(all); found != "" {
		t.Errorf("%q in %s", found, all)
	}
	outsideCode := regexp.MustCompile("`[^`\n]+`").ReplaceAllString(all, "")
	if strings.Contains(outsideCode, "channel") || !strings.Contains(all, "&lt;!channel&gt;") {
		t.Error(all)
	}
}

func TestASlackMessageStaysWithinItsLimits(t *testing.T) {
	for _, text := range []string{"a", strings.Repeat("`", 500), strings.Repeat("&é", 50_000)} {
		r := reportOf(200, text)
		r.Warnings = strings.Fields(strings.Repeat(text+" ", 10))
		for i := range r.Resources {
			for range 10 {
				r.Resources[i].Changes = append(r.Resources[i].Changes, r.Resources[i].Changes[0])
			}
		}
		texts := slackTexts(t, r)
		for _, block := range texts {
			if length := utf8.RuneCountInString(block); length == 0 || length > 3000 {
				t.Errorf("a text of %d characters", length)
			}
		}
		all := strings.Join(texts, "")
		countsTheRest := regexp.MustCompile(`has (18[5-9]|19\d) more findings`).MatchString(all)
		if len(texts) > 50 || len(all) > 12_500 || !countsTheRest {
			t.Errorf("%d blocks of %d bytes: %.300s", len(texts), len(all), all)
		}
	}
}
