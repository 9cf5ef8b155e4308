package report

import (
	"bufio"
	"fmt"
	"regexp"
	"strings"

	"driftscan/internal/base/terminal"
	"driftscan/internal/review/findings"
)

// Slack counts characters. These are in bytes, which is never less.
const (
	slackLongestText = 3000
	// Slack documents no limit for all of a message's blocks, but is reported to refuse about 13,000 characters.
	// Past this length a message gets no more findings, which leaves room for the last one and the warnings.
	slackLongEnough = 6000

	// A message is for a glance. These also keep it far below Slack's 50 blocks.
	slackMostFindings = 15
	slackMostLines    = 4
	slackLongestValue = 160
)

// slackMessage is the body of a request to an incoming webhook.
type slackMessage struct {
	// Text is what a notification shows.
	Text        string       `json:"text"`
	Blocks      []slackBlock `json:"blocks"`
	UnfurlLinks bool         `json:"unfurl_links"`
	UnfurlMedia bool         `json:"unfurl_media"`

	length int
}

type slackBlock struct {
	Type string `json:"type"`
	Text struct {
		Type string `json:"type"`
		Text string `json:"text"`
		// Verbatim keeps Slack from finding mentions, channels and links by itself.
		Verbatim bool `json:"verbatim"`
	} `json:"text"`
}

var slackIcons = map[mood]string{calm: ":white_check_mark:", drifted: ":warning:", failed: ":x:"}

func writeSlack(out *bufio.Writer, r *findings.Report, _ Options) error {
	o := outlineOf(r)
	m := &slackMessage{Text: "driftscan: " + verdict(r, o)}
	lead := []string{slackIcons[moodOf(r, o)] + " *" + m.Text + "*", coverage(r)}
	if len(r.States) > 0 { // several scans may post to one channel
		lead = append(lead, terminal.Plural(len(r.States), "state")+": "+slackCode(strings.Join(r.States, ", ")))
	}
	if text := origin(r); text != "" {
		lead = append(lead, slackCode(text))
	}
	m.add(lead)
	m.list("Errors", errorMessages(r))

	left := len(o.shown()) - m.findings(o)
	var closing []string
	if left > 0 {
		closing = append(closing, "_The full report has "+terminal.Plural(left, "more finding")+"._")
	}
	if len(o.known) > 0 {
		closing = append(closing, o.knownLine())
	}
	m.add(closing)
	for _, l := range []list{o.knownRisks(), resolvedList(r)} {
		m.list(l.Title, l.Items)
	}
	m.list("Warnings", r.Warnings)
	return encodeJSON(out, m)
}

// findings adds those that there is room for, and counts them.
func (m *slackMessage) findings(o outline) (added int) {
	for _, g := range o.groups {
		title := "*" + g.Title + "*"
		if g.State != "" {
			title += " " + slackCode(g.State)
		}
		heading := []string{fmt.Sprintf("%s (%d): %s", title, len(g.resources), g.explanation())}
		for _, r := range g.resources {
			if m.length > slackLongEnough || added == slackMostFindings {
				return added
			}
			m.add(append(heading, slackFinding(g, r)...))
			heading = nil
			added++
		}
	}
	return added
}

func slackFinding(g group, r *findings.Resource) []string {
	title := "• " + slackCode(r.Name())
	if g.spansStates && r.State != "" {
		title += " in " + slackCode(r.Holder())
	}
	if g.Status == "" {
		title += ", " + statusWord(r)
	}
	title += slackEscape(withMarks("", riskMarks(r), resourceMarks(r)))
	var lines []string
	changes, _ := changesToShow(r)
	for _, change := range changes {
		line := slackCode(change.Path.String()) + " " + slackDifference(differenceOf(r, change.Values))
		lines = append(lines, line+slackEscape(withMarks("", changeMarks(r, change))))
	}
	if r.Reason != "" {
		lines = append(lines, slackCode(r.Reason))
	}
	lines = firstLines(lines)
	var about []string
	for _, m := range trackingMarks(r) {
		about = append(about, slackCode(m.Text))
	}
	if r.Accepted != nil {
		about = append(about, slackCode(acceptanceRemark(r.Accepted).String()))
	}
	if len(about) > 0 {
		lines = append(lines, strings.Join(about, " "))
	}
	return append([]string{title}, prefixed("      ", lines)...)
}

// slackDifference gives each value a span of its own, so that a long one cannot push the others out.
func slackDifference(d difference) string {
	if d.masked == "" && !d.isOfItems {
		return slackCode(orNone(d.gone)) + " → " + slackCode(orNone(d.came))
	}
	var spans []string
	for _, line := range firstLines(d.lines()) {
		spans = append(spans, slackCode(line))
	}
	return strings.Join(spans, " ")
}

func (m *slackMessage) list(title string, items []string) {
	if len(items) == 0 {
		return
	}
	var lines []string
	for _, item := range items {
		lines = append(lines, "• "+slackCode(item))
	}
	m.add(append([]string{"*" + title + "*"}, firstLines(lines)...))
}

func firstLines(lines []string) []string {
	if len(lines) <= slackMostLines {
		return lines
	}
	return append(lines[:slackMostLines], fmt.Sprintf("and %d more", len(lines)-slackMostLines))
}

// add makes a block of the lines that fit in one.
func (m *slackMessage) add(lines []string) {
	text := strings.Join(lines, "\n")
	for len(text) > slackLongestText {
		lines = lines[:len(lines)-1]
		text = strings.Join(lines, "\n") + "\n…"
	}
	if text == "" {
		return
	}
	block := slackBlock{Type: "section"}
	block.Text.Type, block.Text.Text, block.Text.Verbatim = "mrkdwn", text, true
	m.Blocks = append(m.Blocks, block)
	m.length += len(text)
}

// slackCode makes a code span of outside text. Slack has no escape for a backtick, so that is spelled out.
func slackCode(text string) string {
	short, _ := clip(terminal.Inert(text), slackLongestValue)
	return "`" + slackEscape(strings.ReplaceAll(short, "`", `\u0060`)) + "`"
}

var (
	// Slack reads mentions and links between angle brackets, even in code.
	slackEntities = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	// Other chat servers take Slack's messages but not its verbatim flag.
	broadcasts = regexp.MustCompile(`(?i)@(here|channel|everyone|all|group)\b`)
)

func slackEscape(text string) string {
	return broadcasts.ReplaceAllString(slackEntities.Replace(text), "@\u200b$1")
}
