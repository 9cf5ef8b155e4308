package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	linkToHeading = regexp.MustCompile(`\]\(([^):#]*)#([^)]+)\)`)
	headingLine   = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInAnchor   = regexp.MustCompile(`[^\w -]`)
)

func TestLinksToHeadingsFindThem(t *testing.T) {
	pages, _ := filepath.Glob("*.md")
	for _, page := range append(pages, "../README.md", "../testdata/README.md") {
		content, _ := os.ReadFile(page)
		for _, link := range linkToHeading.FindAllStringSubmatch(string(content), -1) {
			target, anchor := page, link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if !slices.Contains(anchorsIn(target), anchor) {
				t.Errorf("%s links to #%s, but %s has no such heading", page, anchor, target)
			}
		}
	}
}

// anchorsIn returns a page's headings as GitHub spells them in a link.
func anchorsIn(page string) []string {
	content, _ := os.ReadFile(page) // a page that is not there has none
	var anchors []string
	for _, heading := range headingLine.FindAllStringSubmatch(string(content), -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(heading[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}
