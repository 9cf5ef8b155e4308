package report

import (
	"fmt"
	"strings"
)

// countList has counts to name in a sentence. In what is counted, "(s)" stands for a plural's ending.
type countList []count

type count struct {
	number int
	what   string
}

// String joins the counts that are not zero.
func (t countList) String() string {
	var parts []string
	for _, c := range t {
		switch {
		case c.number == 1:
			parts = append(parts, "1 "+strings.ReplaceAll(c.what, "(s)", ""))
		case c.number > 1:
			parts = append(parts, fmt.Sprintf("%d %s", c.number, strings.ReplaceAll(c.what, "(s)", "s")))
		}
	}
	return strings.Join(parts, ", ")
}
