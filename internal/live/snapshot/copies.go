package snapshot

import (
	"bytes"
	"cmp"
	"fmt"
	"time"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
)

// Several exports may end up in one file or under one prefix. The newest copy of an asset then counts.
// But an export has no trace of a deletion, so an asset that only an older export has would pass for live.

const mixtureAdvice = "give only the newest export"

// assetCopy is an asset as one export has it.
type assetCopy struct {
	// data is compact JSON, or nil if the asset is marked as deleted.
	data []byte
	// read is when the export was made, and updated when the asset last changed. Either may be zero.
	read, updated time.Time
}

// storedAsset is the newest copy of an asset.
type storedAsset struct {
	assetName
	assetCopy
	copies      int
	first, last place
	// differs is set if the copies are not all alike, and undecided if their times do not tell the newest.
	differs, undecided bool
}

type place struct{ origin, within string }

func (p place) String() string { return p.origin + ", " + p.within }

// take keeps the newer of its copy and another.
func (a *storedAsset) take(other assetCopy, where place) {
	a.copies++
	a.last = where
	if a.copies == 1 {
		a.assetCopy, a.first = other, where
		return
	}
	order := cmp.Or(compareKnown(other.read, a.read), compareKnown(other.updated, a.updated))
	alike := sameData(a.data, other.data)
	a.differs = a.differs || !alike || order != 0
	if order > 0 {
		a.assetCopy, a.undecided = other, false
	} else if order == 0 && !alike {
		a.undecided = true
	}
}

// compareKnown calls two times equal if either is not known.
func compareKnown(a, b time.Time) int {
	if a.IsZero() || b.IsZero() {
		return 0
	}
	return a.Compare(b)
}

func sameData(a, b []byte) bool {
	if bytes.Equal(a, b) {
		return true
	}
	first, _ := value.Parse(a) // only nil fails, and is absent
	second, _ := value.Parse(b)
	return value.Equal(first, second)
}

// Check is called once all files are loaded. It refuses a mixture of exports that could hide a change or a
// deletion, and sets Taken.
func (s *Store) Check() error {
	all := mixture{latestOfKind: map[exportKind]time.Time{}}
	for _, asset := range s.assets {
		if asset.undecided {
			return fmt.Errorf("it has copies of %s that differ, with no time to tell the newer (%s and %s): %s",
				asset.name, asset.first, asset.last, mixtureAdvice)
		}
		all.add(asset)
	}
	oldest := s.oldestHeader
	for _, asset := range s.assets {
		if all.mayBeGone(asset) {
			return fmt.Errorf("it mixes exports, and %s (%s) is not in all of them, so it may have been deleted: %s",
				asset.name, asset.first, mixtureAdvice)
		}
		oldest = earlier(oldest, asset.read)
	}
	if !oldest.IsZero() {
		s.Taken = oldest.UTC().Format(time.RFC3339)
	}
	return nil
}

func earlier(a, b time.Time) time.Time {
	if a.IsZero() || compareKnown(b, a) < 0 {
		return b
	}
	return a
}

// mixture is what the copies of all assets show of the exports that they came from.
type mixture struct {
	assets, repeated int
	// exports is the most copies that any asset has.
	exports int
	// proven is set by copies that differ or stand in different files. A line that is merely repeated proves nothing.
	proven bool
	// latestOfKind has the latest read time of each kind.
	latestOfKind map[exportKind]time.Time
	// latestRepeat is the latest read time of an asset that several exports have.
	latestRepeat time.Time
}

func (m *mixture) add(asset *storedAsset) {
	m.assets++
	if asset.read.After(m.latestOfKind[asset.kind()]) {
		m.latestOfKind[asset.kind()] = asset.read
	}
	if asset.copies == 1 || asset.data == nil {
		return
	}
	m.repeated++
	m.exports = max(m.exports, asset.copies)
	m.proven = m.proven || asset.differs || asset.first.origin != asset.last.origin
	if asset.read.After(m.latestRepeat) {
		m.latestRepeat = asset.read
	}
}

// mayBeGone reports whether the newest export may lack an asset.
func (m *mixture) mayBeGone(asset *storedAsset) bool {
	switch {
	case asset.data == nil:
		return false
	case !asset.read.IsZero():
		return asset.read.Before(m.latestRepeat) || asset.read.Before(m.latestOfKind[asset.kind()])
	default:
		// Without times, repeats count as several exports only if that is proven, or half of the assets have them.
		isMixture := m.proven || 2*m.repeated >= m.assets
		return isMixture && asset.copies < m.exports
	}
}

// exportKind is what one export covers whole, if at all.
type exportKind struct{ project, assetType, content string }

func (a *storedAsset) kind() exportKind {
	return exportKind{resource.Container(a.name), a.assetType, a.content}
}
