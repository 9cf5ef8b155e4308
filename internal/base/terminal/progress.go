package terminal

import (
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/mattn/go-runewidth"

	"driftscan/internal/base/parallel"
)

// Progress shows one line of status on a terminal, once the work has taken a while.
type Progress struct {
	status  atomic.Pointer[string]
	stop    chan struct{}
	drawing parallel.Group
}

// StartProgress starts the clock. Off a terminal, nothing is ever shown.
func StartProgress(out io.Writer, screen Screen, after time.Duration) *Progress {
	p := &Progress{stop: make(chan struct{})}
	p.Set("Starting")
	if screen.Width > 0 {
		p.drawing.Go(func() { p.draw(out, screen.Width-1, after) })
	}
	return p
}

// Set changes the status. It is safe for concurrent use.
func (p *Progress) Set(status string) { p.status.Store(&status) }

// Stop clears the line. It may be called again.
func (p *Progress) Stop() {
	select {
	case <-p.stop:
	default:
		close(p.stop)
	}
	p.drawing.Wait()
}

func (p *Progress) draw(out io.Writer, width int, after time.Duration) {
	const frames = `|/-\`
	started := time.Now()
	for frame, wait := 0, after; ; frame, wait = frame+1, 100*time.Millisecond {
		select {
		case <-time.After(wait):
			spinner, elapsed := frames[frame%len(frames)], time.Since(started)
			line := fmt.Sprintf("%c %s (%.0f s)", spinner, *p.status.Load(), elapsed.Seconds())
			fmt.Fprint(out, "\r"+runewidth.FillRight(runewidth.Truncate(line, width, ""), width))
		case <-p.stop:
			if frame > 0 {
				fmt.Fprintf(out, "\r%*s\r", width, "")
			}
			return
		}
	}
}
