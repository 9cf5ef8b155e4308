package plugin

import (
	"bytes"
	"regexp"
	"strconv"
	"sync"
)

// Response is an HTTP answer that a provider got. Its body lacks its line breaks, and may hold secrets.
type Response struct {
	Status int
	Body   []byte
}

// logWatcher is where a provider's log goes, line by line. The log can hold secrets, so nearly all is dropped.
type logWatcher struct {
	onResponse func(Response)

	lock  sync.Mutex
	crash []string
	// response is the one that is being logged, or nil.
	response          *Response
	inBody, isChunked bool
}

const crashLinesKept = 12

var (
	statusLine  = regexp.MustCompile(`^HTTP/[\d.]+ (\d{3})`)
	chunkLength = regexp.MustCompile(`^[0-9a-f]+$`)
	// endOfResponse is the rule that the provider's SDK draws below each.
	endOfResponse = bytes.Repeat([]byte("-"), 50)
)

func (w *logWatcher) Write(line []byte) (int, error) {
	w.lock.Lock()
	defer w.lock.Unlock()
	isCrash := len(w.crash) > 0 || bytes.HasPrefix(line, []byte("panic: ")) ||
		bytes.HasPrefix(line, []byte("fatal error: "))
	if isCrash && len(w.crash) < crashLinesKept && len(bytes.TrimSpace(line)) > 0 {
		w.crash = append(w.crash, string(line))
	}
	if w.onResponse != nil && string(line) != "\n" { // each line's end is written by itself
		w.follow(bytes.TrimRight(line, "\r"))
	}
	return len(line), nil
}

func (w *logWatcher) follow(line []byte) {
	switch {
	case w.response == nil:
		if match := statusLine.FindSubmatch(line); match != nil {
			status, _ := strconv.Atoi(string(match[1])) // it is three digits
			w.response, w.inBody, w.isChunked = &Response{Status: status}, false, false
		}
	case bytes.HasPrefix(line, endOfResponse):
		w.onResponse(*w.response)
		w.response = nil
	case !w.inBody:
		w.inBody = len(line) == 0
		w.isChunked = w.isChunked || bytes.EqualFold(line, []byte("Transfer-Encoding: chunked"))
	case !w.isChunked || !chunkLength.Match(line):
		w.response.Body = append(w.response.Body, line...)
	}
}

// finish hands over a response that the log broke off in, and returns the start of a crash's trace.
func (w *logWatcher) finish() []string {
	w.lock.Lock()
	defer w.lock.Unlock()
	if w.response != nil {
		w.follow(endOfResponse)
	}
	return w.crash
}
