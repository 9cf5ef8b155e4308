package plugintest

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// Processes counts the provider's processes that have had a call, and those of them that still run.
func Processes(folder string) (started, running int) {
	calls, _ := os.ReadFile(filepath.Join(folder, "calls.log")) // there is none before the first call
	seen := map[int]bool{}
	for line := range strings.Lines(string(calls)) {
		seen[must(strconv.Atoi(strings.Fields(line)[0]))] = true
	}
	for id := range seen {
		process, err := os.FindProcess(id)
		if err == nil && process.Signal(syscall.Signal(0)) == nil {
			running++
		}
	}
	return len(seen), running
}
