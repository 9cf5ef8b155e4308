package pluginscan

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"

	"driftscan/internal/base/parallel"
	"driftscan/internal/live/plugin"
)

var errDeniedOrGone = errors.New("the provider takes it for gone, but a read of its type was answered with 403, " +
	"which may mean either that or a missing permission")

// doubtGone returns why each of the resources that a provider took for gone may be there after all, if it may.
//
// For some types the provider takes a 403 for "gone", and only its debug log shows that. That log is slow to write,
// and does not say which resource an answer is about. So these are read again by a process that logs,
// and if it meets a 403, once more type by type.
func (s *Scanner) doubtGone(ctx context.Context, gone []*reading) map[*reading]error {
	doubts := map[*reading]error{}
	for _, ofProvider := range groupBy(gone, func(r *reading) *provider { return r.provider }) {
		byType := groupBy(ofProvider, func(r *reading) string { return r.schema.Name })
		if len(byType) > 1 && s.confirmGone(ctx, ofProvider) == nil {
			continue
		}
		for _, ofType := range byType {
			err := s.confirmGone(ctx, ofType)
			for _, r := range ofType {
				doubts[r] = err
			}
		}
	}
	return doubts
}

func (s *Scanner) confirmGone(ctx context.Context, gone []*reading) error {
	var denied atomic.Bool
	options := gone[0].provider.options
	options.OnResponse = func(status string) {
		if status == "403" {
			denied.Store(true)
		}
	}
	logging, err := plugin.Start(s.lifetime, options)
	if err != nil {
		return err
	}
	failures := parallel.Map(gone, cap(s.slots), func(r *reading) error {
		defer s.takeSlot()()
		live, err := logging.Read(ctx, r.schema, r.stored)
		switch {
		case err != nil:
			return r.explain(err)
		case !live.Value.IsNull():
			return errors.New("a resource of its type was gone at one read, and there at the next: scan again")
		default:
			return nil
		}
	})
	logging.Close()
	if denied.Load() {
		return errDeniedOrGone
	}
	return cmp.Or(failures...)
}

func groupBy[K comparable](readings []*reading, key func(*reading) K) map[K][]*reading {
	groups := map[K][]*reading{}
	for _, r := range readings {
		groups[key(r)] = append(groups[key(r)], r)
	}
	return groups
}
