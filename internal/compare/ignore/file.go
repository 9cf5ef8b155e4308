package ignore

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"driftscan/internal/base/textio"
)

// DefaultFile is read from the working folder, if it is there.
const DefaultFile = ".driftignore"

const (
	maxFileSize = 16 << 20
	// MaxPatternLength is that of the longest glob, in bytes.
	MaxPatternLength = 4096
)

var (
	lineEnds        = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	trailingComment = regexp.MustCompile(`(^|\s)#.*`)
)

// AddFile appends the rules of a file in driftctl's syntax.
func (r *Rules) AddFile(path string) error {
	content, err := textio.ReadFile(path, maxFileSize)
	if err == nil {
		err = r.addLines(path, string(content))
	}
	if err != nil {
		return fmt.Errorf("ignore file %s: %w", path, err)
	}
	return nil
}

func (r *Rules) addLines(path, content string) error {
	const advice = "write one TYPE.ID or TYPE.ID.FIELD glob to a line"
	number := 0
	for line := range strings.Lines(lineEnds.Replace(content)) {
		number++
		pattern := strings.TrimSpace(trailingComment.ReplaceAllString(line, ""))
		switch {
		case strings.ContainsRune(line, 0):
			return fmt.Errorf("it is not text: %s", advice)
		case len(pattern) > MaxPatternLength:
			return fmt.Errorf("line %d is longer than the limit of %d bytes: %s", number, MaxPatternLength, advice)
		case pattern != "":
			r.Add(Rule{Pattern: pattern, Origin: fmt.Sprintf("%s:%d", path, number)}, time.Time{})
		}
	}
	return nil
}
