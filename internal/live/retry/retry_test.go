package retry

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// These tests run on synctest's clock, which jumps over every wait.

func TestHowLongTheDefaultPolicyWaits(t *testing.T) {
	failed := errors.New("failed")
	for name, test := range map[string]struct {
		failure           *Passing
		shortest, longest time.Duration
	}{
		"a server error": {&Passing{Err: failed}, 11 * time.Second, 14 * time.Second},
		"a quota":        {&Passing{Err: failed, Quota: true}, 63 * time.Second, 79 * time.Second},
		"a wait of a minute": {
			&Passing{Err: failed, Quota: true, After: time.Minute}, time.Minute, 2 * time.Minute,
		},
		"a wait that is too long": {&Passing{Err: failed, Quota: true, After: time.Hour}, 0, 0},
		"a hung server":           {&Passing{Err: ErrHung}, 0, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			started := time.Now()
			err := Default.Do(t.Context(), func() error { return test.failure })
			waited := time.Since(started)
			if err == nil || waited < test.shortest || waited > test.longest {
				t.Errorf("%s: waited %s, %v", name, waited, err)
			}
		})
	}
}

func TestADeadlineEndsTheBackOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
		defer cancel()
		err := Default.Do(ctx, func() error { return &Passing{Err: io.EOF, Quota: true} })
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
	})
}

func TestAnAnswerMayTakeTwoMinutes(t *testing.T) {
	for latency, want := range map[time.Duration]error{119 * time.Second: nil, 121 * time.Second: ErrHung} {
		synctest.Test(t, func(t *testing.T) {
			slow := roundTripper(func(request *http.Request) (*http.Response, error) {
				answer := &http.Response{Body: io.NopCloser(strings.NewReader(""))}
				return answer, Sleep(request.Context(), latency)
			})
			response, err := Default.Send(slow, new(http.Request).WithContext(t.Context()))
			if !errors.Is(err, want) {
				t.Errorf("after %s: %v", latency, err)
			}
			if err == nil {
				_ = response.Body.Close()
			}
		})
	}
}
