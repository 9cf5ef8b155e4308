package gcp

import (
	"cmp"
	"context"
	"sync"
	"time"

	"driftscan/internal/live/retry"
	"driftscan/internal/types/catalog"
)

// throttle decides when a request may go out.
type throttle struct {
	slots chan struct{}

	mu sync.Mutex
	// pace holds the limits that were met. Their requests wait without taking a slot, so the others go on.
	pace map[limit]*pace
	// shared has the services that count the calls about all projects against one quota project.
	shared map[string]bool
	// firstLimited has the first scanned project that met the limit of each quota project.
	firstLimited map[string]string
	// heard has the services that have answered, and down those that were given up on.
	heard map[string]bool
	down  map[string]error
	// turns has the times of the latest calls to each service that limits its calls per minute.
	turns map[string][]time.Time
}

// limit is a project's own, or else that which all projects share for a service.
type limit struct{ project, service string }

func (t *throttle) limitOf(call Call) limit {
	if t.shared[call.Service.Name] {
		return limit{service: call.Service.Name}
	}
	return limit{project: call.Project}
}

// learnSharing finds out from a rate limit whether it is the scanned project's own. It is not if another
// was named as the quota project, or if Google names the same one for two scanned projects.
func (t *throttle) learnSharing(refusal *Refusal) {
	call := refusal.call
	isShared := refusal.quotaProject != "" && refusal.quotaProject != call.Project
	if refusal.Consumer != "" && call.Project != "" {
		t.firstLimited[refusal.Consumer] = cmp.Or(t.firstLimited[refusal.Consumer], call.Project)
		isShared = isShared || t.firstLimited[refusal.Consumer] != call.Project
	}
	if isShared {
		t.shared[call.Service.Name] = true
	}
}

type pace struct {
	gap  time.Duration
	next time.Time
}

const (
	firstGap   = 20 * time.Millisecond
	longestGap = 500 * time.Millisecond
)

func newThrottle(concurrency int) *throttle {
	return &throttle{
		slots: make(chan struct{}, concurrency),
		pace:  map[limit]*pace{}, shared: map[string]bool{}, firstLimited: map[string]string{},
		heard: map[string]bool{}, down: map[string]error{},
		turns: map[string][]time.Time{},
	}
}

// acquire waits for the call's turn. Unless it fails, release must follow.
func (t *throttle) acquire(ctx context.Context, call Call) error {
	wait := max(t.reserveTurn(call), t.reserveWithinQuota(call.Service, time.Now()))
	if wait > 0 {
		if err := retry.Sleep(ctx, wait); err != nil {
			return err
		}
	}
	select {
	case t.slots <- struct{}{}:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.down[call.Service.Name]; err != nil {
		t.release()
		return err
	}
	return nil
}

func (t *throttle) release() { <-t.slots }

func (t *throttle) reserveTurn(call Call) time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	p := t.pace[t.limitOf(call)]
	if p == nil {
		return 0
	}
	wait := max(time.Until(p.next), 0)
	p.next = time.Now().Add(wait + p.gap)
	return wait
}

// reserveWithinQuota returns how long a call must wait for the service's quota. That is counted
// against the quota project, which is often the same for all calls, so all projects share it.
func (t *throttle) reserveWithinQuota(service catalog.API, now time.Time) time.Duration {
	if service.CallsPerMinute == 0 {
		return 0
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	turns := t.turns[service.Name]
	var wait time.Duration
	if len(turns) >= service.CallsPerMinute {
		wait = max(turns[0].Add(time.Minute).Sub(now), 0)
		turns = turns[1:]
	}
	t.turns[service.Name] = append(turns, now.Add(wait))
	return wait
}

// answered spaces the requests under the call's limit further apart after a rate limit, and closer after
// anything else. refusal is nil after a success.
func (t *throttle) answered(call Call, refusal *Refusal) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.heard[call.Service.Name] = true
	delete(t.down, call.Service.Name)
	rateLimited := refusal != nil && refusal.RateLimited()
	if rateLimited {
		t.learnSharing(refusal)
	}
	met := t.limitOf(call)
	p := t.pace[met]
	switch {
	case rateLimited && p == nil:
		t.pace[met] = &pace{gap: firstGap}
	case rateLimited:
		p.gap = min(p.gap+firstGap, longestGap)
	case p != nil:
		p.gap /= 2
		if p.gap < firstGap {
			delete(t.pace, met)
		}
	}
}

// gaveUp fails the service's waiting calls at once if it has never answered. Otherwise each of a
// thousand calls would wait out the same dead server.
func (t *throttle) gaveUp(call Call, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.heard[call.Service.Name] {
		t.down[call.Service.Name] = err
	}
}
