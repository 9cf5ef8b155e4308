package pluginscan

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/parallel"
	"driftscan/internal/live/gcp"
	"driftscan/internal/live/plugin"
)

var (
	errDeniedOrGone = errors.New("the provider takes it for gone, but a read of its type was answered with 403, " +
		"which may mean either that or a missing permission")
	errForeignAnswer = errors.New("the provider got an answer for its type that is not the API's: " +
		"check for a proxy or a gateway, and the endpoint settings")
	errUnsteady = errors.New("a resource of its type was not the same at two reads: scan again")
)

// lostIn returns the attributes that the state has a value for, and a read has none. All are lost if it is gone.
func (r *reading) lostIn(live cty.Value) []string {
	var lost []string
	got := jsonOf(live)
	for _, stored := range jsonOf(r.stored.Value).Members() {
		if !stored.Value.IsEmpty() && got.Get(stored.Name).IsEmpty() {
			lost = append(lost, stored.Name)
		}
	}
	return lost
}

// lostIdentity reports whether a resource that is there lacks what no edit can take from it.
func (r *reading) lostIdentity() bool {
	name := r.read.Schema.Find("name")
	if name == nil || r.live.Value.IsNull() {
		return false
	}
	isAlwaysThere := name.Required || name.Computed
	return isAlwaysThere && slices.Contains(r.lostIn(r.live.Value), name.Name)
}

// doubt returns why each of the resources that seem gone, or to have lost a value, may not be so, if it may.
//
// The provider takes any 404 for "gone", for some types a 403 too, and any JSON for the resource. Only its debug
// log shows what it got. That log is slow to write, and does not say which resource an answer is about. So these are
// read again by a process that logs, and if it meets such an answer, once more type by type.
func (s *Scanner) doubt(ctx context.Context, suspects []*reading) map[*reading]error {
	doubts := map[*reading]error{}
	for _, ofProvider := range groupBy(suspects, func(r *reading) *provider { return r.provider }) {
		byType := groupBy(ofProvider, func(r *reading) string { return r.schema.Name })
		if len(byType) > 1 && s.confirm(ctx, ofProvider) == nil {
			continue
		}
		for _, ofType := range byType {
			err := s.confirm(ctx, ofType)
			for _, r := range ofType {
				doubts[r] = err
			}
		}
	}
	return doubts
}

func (s *Scanner) confirm(ctx context.Context, suspects []*reading) error {
	anyGone := slices.ContainsFunc(suspects, func(r *reading) bool { return r.live.Value.IsNull() })
	var badAnswer error
	options := suspects[0].provider.options
	options.OnResponse = func(response plugin.Response) {
		switch {
		case response.Status == http.StatusForbidden && anyGone:
			badAnswer = errDeniedOrGone
		case gcp.IsForeign(response.Status, response.Body):
			badAnswer = errForeignAnswer
		}
	}
	logging, err := plugin.Start(s.lifetime, options)
	if err != nil {
		return err
	}
	failures := parallel.Map(suspects, cap(s.slots), func(r *reading) error {
		defer s.takeSlot()()
		live, err := logging.Read(ctx, r.schema, r.stored)
		switch {
		case err != nil:
			return r.explain(err)
		case !slices.Equal(r.lostIn(with(live.Value, r.filled)), r.lostIn(r.live.Value)):
			return errUnsteady
		default:
			return nil
		}
	})
	logging.Close()
	return cmp.Or(badAnswer, cmp.Or(failures...))
}

func groupBy[K comparable](readings []*reading, key func(*reading) K) map[K][]*reading {
	groups := map[K][]*reading{}
	for _, r := range readings {
		groups[key(r)] = append(groups[key(r)], r)
	}
	return groups
}
