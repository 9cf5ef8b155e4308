package fix

import "slices"

// recent keeps the last few results of some work, the newest first. More would hold on to too many evaluations.
type recent[K comparable, V any] []recentResult[K, V]

type recentResult[K comparable, V any] struct {
	key    K
	result V
}

// get returns the result for a key, and does the work only if that is not among the last mostKept.
func (r *recent[K, V]) get(key K, mostKept int, work func() V) V {
	for _, known := range *r {
		if known.key == key {
			return known.result
		}
	}
	result := work()
	*r = slices.Insert((*r)[:min(len(*r), mostKept-1)], 0, recentResult[K, V]{key, result})
	return result
}
