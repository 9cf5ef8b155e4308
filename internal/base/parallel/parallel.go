// Package parallel starts every goroutine of the program.
//
// A panic that leaves a goroutine ends a Go process with exit code 2, which here means drift. So
// a panic is carried to the goroutine that waits, and from there up to main.
package parallel

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Group is a set of goroutines. Its zero value is ready.
type Group struct {
	running  sync.WaitGroup
	panicked atomic.Pointer[string]
}

// Go runs task in a new goroutine.
func (g *Group) Go(task func()) {
	g.running.Go(func() {
		defer func() {
			cause := recover()
			if cause != nil {
				report := fmt.Sprintf("%v\n%s", cause, debug.Stack())
				g.panicked.CompareAndSwap(nil, &report)
			}
		}()
		task()
	})
}

// Wait returns when all tasks have ended, and panics if one of them did.
func (g *Group) Wait() {
	g.running.Wait()
	report := g.panicked.Load()
	if report != nil {
		panic(*report)
	}
}

// Map returns task's result for each item, in the items' order, running at most limit at a time.
func Map[In, Out any](items []In, limit int, task func(In) Out) []Out {
	results := make([]Out, len(items))
	var group Group
	var next atomic.Int64
	for range min(max(limit, 1), len(items)) {
		group.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
				results[i] = task(items[i])
			}
		})
	}
	group.Wait()
	return results
}

// Await returns task's result, or gives up on it when ctx ends. It is for work that takes no
// context, such as reading standard input.
func Await[T any](ctx context.Context, task func() (T, error)) (T, error) {
	var group Group
	var result T
	var err error
	done := make(chan struct{})
	group.Go(func() {
		defer close(done)
		result, err = task()
	})
	select {
	case <-done:
		group.Wait()
		return result, err
	case <-ctx.Done():
		var nothing T
		return nothing, context.Cause(ctx)
	}
}
