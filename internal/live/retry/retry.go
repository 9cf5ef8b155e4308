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
	// Budget bounds the time from the first failure to the last attempt.
	Budget time.Duration
	// QuotaDelay and QuotaBudget take their place for a quota error.
	QuotaDelay  time.Duration
	QuotaBudget time.Duration
	// Silence is how long a server may send nothing before the request counts as hung.
	// A hung request is not repeated.
	Silence time.Duration
}

// Default waits about 12 seconds in all for a failing server, and about 70 for a quota, which
// refills each minute. An answer may take as long as the provider allows.
var Default = Policy{
	Attempts:    7,
	FirstDelay:  175 * time.Millisecond,
	Budget:      45 * time.Second,
	QuotaDelay:  time.Second,
	QuotaBudget: 2 * time.Minute,
	Silence:     2 * time.Minute,
}

// Passing marks an error that another attempt may not meet.
type Passing struct {
	Err error
	// After is the wait that the server asked for.
	After time.Duration
	// Quota marks a call that came too soon.
	Quota bool
}

func (p *Passing) Error() string { return p.Err.Error() }
func (p *Passing) Unwrap() error { return p.Err }

// Do calls attempt until it returns anything but a Passing error, or the retries run out.
func (p Policy) Do(ctx context.Context, attempt func() error) error {
	var firstFailure time.Time
	// Each kind backs off by itself, so that server errors do not use up the wait for a quota.
	var failures, quotaFailures int
	for {
		err := attempt()
		passing, ok := errors.AsType[*Passing](err)
		if !ok || errors.Is(err, ErrHung) {
			return err
		}
		if firstFailure.IsZero() {
			firstFailure = time.Now()
		}
		count, delay, budget := &failures, p.FirstDelay, p.Budget
		if passing.Quota {
			count, delay = &quotaFailures, p.QuotaDelay
		}
		*count++
		if quotaFailures > 0 {
			budget = p.QuotaBudget
		}
		wait := max(passing.After, withJitter(delay<<(*count-1)))
		if *count >= p.Attempts || time.Since(firstFailure)+wait > budget {
			return err
		}
		if err := Sleep(ctx, wait); err != nil {
			return err
		}
	}
}

// withJitter adds up to a quarter, so that calls that failed together do not come back together.
func withJitter(delay time.Duration) time.Duration { return delay + rand.N(delay/4+1) }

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
	isServerTrouble := status >= http.StatusInternalServerError && status != http.StatusNotImplemented
	return isServerTrouble || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout
}

// After reads a Retry-After header, in seconds or as a date.
func After(header http.Header) time.Duration {
	setting := header.Get("Retry-After")
	seconds, err := strconv.ParseUint(setting, 10, 31)
	if err == nil {
		return time.Duration(seconds) * time.Second
	}
	date, err := http.ParseTime(setting)
	if err == nil {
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
	if NoSuchHost(err) || errors.As(err, &certificate) || errors.Is(err, ErrBadProxy) {
		return err
	}
	return &Passing{Err: err}
}

// ErrBadProxy is the error for a proxy address whose password is not escaped.
var ErrBadProxy = errors.New("HTTPS_PROXY or HTTP_PROXY is not a valid address: percent-encode its password")

// NoSuchHost reports whether err says that a name does not exist.
func NoSuchHost(err error) bool {
	lookup, ok := errors.AsType[*net.DNSError](err)
	return ok && lookup.IsNotFound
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
