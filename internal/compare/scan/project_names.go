package scan

import (
	"cmp"
	"context"
	"slices"

	"driftscan/internal/base/parallel"
	"driftscan/internal/base/resource"
	"driftscan/internal/readers"
)

// projectNames tells which ids and numbers are one project.
type projectNames struct {
	source      readers.Source
	concurrency int
	// ids has the id of each project that was named by number, where the source knows it.
	ids map[string]string
	// scanned is sorted, so any numbers in it come first.
	scanned []string
	// scannedNumbers has the numbers of those with an id, and "" for any that is not to be had. It is nil until needed.
	scannedNumbers map[string]bool
	numbers        map[string]string
}

func lookUpIDs(ctx context.Context, source readers.Source, concurrency int, projects []string) *projectNames {
	n := &projectNames{source: source, concurrency: concurrency, ids: map[string]string{}, numbers: map[string]string{}}
	numbers := slices.DeleteFunc(distinct(projects), func(name string) bool { return !resource.IsProjectNumber(name) })
	ids := parallel.Map(numbers, concurrency, func(number string) string { return source.ProjectID(ctx, number) })
	for i, id := range ids {
		n.ids[numbers[i]] = id
	}
	return n
}

// idOf returns a project's id, or its number if that is all that is known.
func (n *projectNames) idOf(project string) string { return cmp.Or(n.ids[project], project) }

// mayBeScanned reports whether a project could be one of the scanned ones under its other name.
func (n *projectNames) mayBeScanned(ctx context.Context, project string) bool {
	if resource.IsProjectNumber(project) {
		n.lookUpScanned(ctx)
		return n.scannedNumbers[project] || n.scannedNumbers[""]
	}
	if len(n.scanned) == 0 || !resource.IsProjectNumber(n.scanned[0]) {
		return false
	}
	number, lookedUp := n.numbers[project]
	if !lookedUp {
		number, _ = n.source.ProjectNumber(ctx, project) // a failure leaves the doubt
		n.numbers[project] = number
	}
	_, isScanned := slices.BinarySearch(n.scanned, number)
	return number == "" || isScanned
}

func (n *projectNames) lookUpScanned(ctx context.Context) {
	if n.scannedNumbers != nil {
		return
	}
	n.scannedNumbers = map[string]bool{}
	ids := slices.DeleteFunc(slices.Clone(n.scanned), resource.IsProjectNumber)
	for _, number := range parallel.Map(ids, n.concurrency, func(id string) string {
		number, _ := n.source.ProjectNumber(ctx, id) // a failure leaves the doubt
		return number
	}) {
		n.scannedNumbers[number] = true
	}
}
