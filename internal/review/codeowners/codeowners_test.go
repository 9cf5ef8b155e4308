package codeowners

import (
	"slices"
	"strings"
	"testing"
)

func TestTheLastRuleWinsWithAnyLineEnd(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		rules, skipped := parse(strings.Join([]string{"# Ours", "* @all", "/a/ nobody", "/infra/ @web", ""}, end))
		owners := ownersOf(rules, "infra/main.tf")
		if !slices.Equal(owners, []string{"@web"}) || !slices.Equal(skipped, []int{3}) {
			t.Errorf("with %q, the owners are %q, and lines %v were skipped", end, owners, skipped)
		}
	}
}

func FuzzOwners(f *testing.F) {
	f.Add("# Ours\n* @shop/all\n/stacks/**/prod/ @shop/web/oncall ada@example.com # why\n", "stacks/a/prod/main.tf")
	f.Add("[Section]\r\nmy\\ folder/*.tf @ada\r\n*** @bob\r\n/ @eve\r\n", "my folder/main.tf")
	f.Fuzz(func(t *testing.T, content, file string) {
		rules, skipped := parse(content)
		if lines := len(lineEnd.Split(content, -1)); len(rules)+len(skipped) > lines {
			t.Errorf("%d lines gave %d rules, and %d were skipped", lines, len(rules), len(skipped))
		}
		for _, owner := range ownersOf(rules, file) {
			if !strings.Contains(owner, "@") {
				t.Errorf("%q is no owner", owner)
			}
		}
	})
}
