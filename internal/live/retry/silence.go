package retry

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"
)

// ErrHung is the error for a server that has gone silent.
var ErrHung = errors.New("the request timed out: the server stopped answering")

// Send makes one attempt. It fails with ErrHung if the server is silent for too long, in the body too.
func (p Policy) Send(next http.RoundTripper, request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	timer := time.AfterFunc(p.Silence, func() { cancel(ErrHung) })
	watch := &watchedBody{ctx: ctx, cancel: cancel, silence: p.Silence, timer: timer}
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
	w.waited += time.Since(started)
	w.received += n
	if w.received >= signOfLife {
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
