// Package retry repeats HTTP requests that failed for a passing reason, and bounds how long that takes.
package retry

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"time"
)

// Policy says how patient to be.
type Policy struct {
	Attempts   int
	FirstDelay time.Duration // doubles with each attempt
	// Silence is how long a server may send nothing before the request counts as hung.
	Silence time.Duration
	// Budget bounds all attempts together. After one that hung, none starts that could hang beyond it.
	Budget time.Duration
}

// Default waits about 12 seconds in all for a failing server, and 30 for a hung one.
var Default = Policy{Attempts: 7, FirstDelay: 250 * time.Millisecond, Silence: 15 * time.Second, Budget: 44 * time.Second}

// Passing marks an error that another attempt may not meet.
type Passing struct {
	Err error
	// After is the wait that the server asked for.
	After time.Duration
}

func (p *Passing) Error() string { return p.Err.Error() }
func (p *Passing) Unwrap() error { return p.Err }

// Do calls attempt until it returns anything but a Passing error, or patience ends.
func (p Policy) Do(ctx context.Context, attempt func() error) error {
	var deadline time.Time
	for n := 0; ; n++ {
		err := attempt()
		passing, ok := errors.AsType[*Passing](err)
		if !ok {
			return err
		}
		var hang time.Duration // not how long it took, which includes queueing for a turn
		if errors.Is(err, ErrHung) {
			hang = p.Silence
		}
		if n == 0 {
			deadline = time.Now().Add(p.Budget - hang)
		}
		longest := p.FirstDelay << n
		wait := passing.After + longest/2 + rand.N(longest/2+1)
		if n+1 >= p.Attempts || time.Until(deadline) < wait+hang {
			return err
		}
		if err := Sleep(ctx, wait); err != nil {
			return err
		}
	}
}

// Sleep waits, unless ctx ends first.
func Sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// PassingStatus reports whether an HTTP status is worth another attempt.
func PassingStatus(status int) bool {
	return status == http.StatusTooManyRequests || status == http.StatusRequestTimeout ||
		status >= http.StatusInternalServerError && status != http.StatusNotImplemented
}

// After reads a Retry-After header, in seconds or as a date.
func After(header http.Header) time.Duration {
	setting := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(setting, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(setting); err == nil {
		return max(time.Until(date), 0)
	}
	return 0
}

// Network marks a failure to send or receive as passing, unless it cannot pass.
func Network(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	var certificate *tls.CertificateVerificationError
	if NoSuchHost(err) || errors.As(err, &certificate) {
		return err
	}
	return &Passing{Err: err}
}

// NoSuchHost reports whether err says that a name does not exist.
func NoSuchHost(err error) bool {
	lookup, ok := errors.AsType[*net.DNSError](err)
	return ok && lookup.IsNotFound
}

// ErrHung is the error for a server that has gone silent.
var ErrHung = errors.New("the request timed out: the server stopped answering")

// Send makes one attempt. It fails with ErrHung if the server is silent for too long, in the body too.
func (p Policy) Send(next http.RoundTripper, request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	watch := &watchedBody{ctx: ctx, cancel: cancel, silence: p.Silence, timer: time.AfterFunc(p.Silence, func() { cancel(ErrHung) })}
	response, err := next.RoundTrip(request.WithContext(ctx))
	watch.timer.Stop()
	if err != nil {
		err = watch.explain(err)
		cancel(nil)
		return nil, Network(request.Context(), err)
	}
	watch.body, response.Body = response.Body, watch
	return response, nil
}

type watchedBody struct {
	ctx     context.Context
	cancel  context.CancelCauseFunc
	silence time.Duration
	timer   *time.Timer
	body    io.ReadCloser
	// waited and received count from the last sign of life.
	waited   time.Duration
	received int
}

// signOfLife is how many bytes it takes to end a silence, so that a trickle counts as one.
const signOfLife = 16 << 10

func (w *watchedBody) Read(p []byte) (int, error) {
	started := time.Now()
	w.timer.Reset(w.silence - w.waited)
	n, err := w.body.Read(p)
	w.timer.Stop()
	if w.waited, w.received = w.waited+time.Since(started), w.received+n; w.received >= signOfLife {
		w.waited, w.received = 0, 0
	}
	return n, w.explain(err)
}

func (w *watchedBody) explain(err error) error {
	if err != nil && w.ctx.Err() != nil {
		return context.Cause(w.ctx)
	}
	return err
}

func (w *watchedBody) Close() error {
	defer w.cancel(nil)
	return w.body.Close()
}

// Read gives body to read. If the connection fails meanwhile, that is the error, and it is passing:
// what read makes of half a body would mislead.
func Read(ctx context.Context, body io.Reader, read func(io.Reader) error) error {
	tracked := &trackedReader{Reader: body}
	err := read(tracked)
	if tracked.failure != nil {
		return Network(ctx, fmt.Errorf("the connection was cut: %w", tracked.failure))
	}
	return err
}

type trackedReader struct {
	io.Reader
	failure error
}

func (r *trackedReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && err != io.EOF { // a wrapped EOF is no clean end
		r.failure = err
	}
	return n, err
}
