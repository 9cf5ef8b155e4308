package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"driftscan/internal/base/parallel"
	"driftscan/internal/base/secret"
	"driftscan/internal/base/terminal"
	"driftscan/internal/base/value"
	"driftscan/internal/command/decide"
)

// prompter asks on the terminal, a line at a time.
type prompter struct {
	*app
	input  *bufio.Reader
	screen terminal.Screen
}

// letters has what to type. Two choices start with an a, and the rarer one gives way.
var letters = map[decide.Choice]string{
	"keep": "k", "adopt": "a", "drop": "d", decide.Undo: "u", decide.Accept: "c", decide.Skip: "s", decide.Quit: "q",
}

// Ask implements decide.Prompter.
func (p *prompter) Ask(ctx context.Context, q decide.Question) (decide.Answer, error) {
	title := terminal.Inert(fmt.Sprintf("(%d/%d) %s", q.Number, q.Of, q.Title))
	fmt.Fprintln(p.stdout, "\n"+p.screen.Paint(terminal.Bold, title))
	for _, change := range q.Changes {
		sides := spelled(change.State) + " -> " + spelled(change.Live)
		if change.Sensitive {
			sides = secret.Mask
		}
		p.say("  %s: %s", change.Path, sides)
	}
	for _, remark := range q.Remarks {
		fmt.Fprintln(p.stdout, "  "+p.screen.Paint(terminal.Yellow, terminal.Inert(remark)))
	}
	if err := p.printPatch(q.Patch); err != nil {
		return decide.Answer{}, err
	}
	choice, err := p.choose(ctx, q.Choices)
	answer := decide.Answer{Choice: choice}
	for choice == decide.Accept && err == nil && answer.Reason == "" {
		answer.Reason, err = p.line(ctx, "Why? ")
	}
	for choice == decide.Accept && err == nil && answer.Until.IsZero() {
		var period string
		period, err = p.line(ctx, "For how long, in days or weeks? [14d] ")
		answer.Until, _ = lastDay(cmp.Or(period, "14d"), time.Now()) // it is asked again
	}
	return answer, err
}

func spelled(v value.Value) string {
	const most = 200
	text := []rune(v.String())
	switch {
	case !v.IsSet():
		return "(none)"
	case len(text) > most:
		return string(text[:most]) + "…"
	default:
		return string(text)
	}
}

func (p *prompter) choose(ctx context.Context, choices []decide.Choice) (decide.Choice, error) {
	var offers []string
	for _, choice := range choices {
		offers = append(offers, strings.Replace(string(choice), letters[choice], "["+letters[choice]+"]", 1))
	}
	for {
		typed, err := p.line(ctx, strings.Join(offers, ", ")+"? ")
		if err != nil {
			return "", err
		}
		isIt := func(choice decide.Choice) bool {
			return strings.EqualFold(typed, letters[choice]) || strings.EqualFold(typed, string(choice))
		}
		if i := slices.IndexFunc(choices, isIt); i >= 0 {
			return choices[i], nil
		}
	}
}

func (p *prompter) line(ctx context.Context, prompt string) (string, error) {
	fmt.Fprint(p.stdout, p.screen.Paint(terminal.Bold, prompt))
	line, err := parallel.Await(ctx, func() (string, error) { return p.input.ReadString('\n') })
	if err != nil && ctx.Err() == nil {
		err = errors.New("the input has ended")
	}
	return strings.TrimSpace(line), err
}
