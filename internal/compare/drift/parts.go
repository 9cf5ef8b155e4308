package drift

import (
	"cmp"
	"fmt"
	"slices"

	"driftscan/internal/base/terminal"
	"driftscan/internal/types/catalog"
)

// foldParts lets an unmanaged resource speak for its unmanaged parts. A part's risk becomes that of the whole.
func foldParts(results []*Result) []*Result {
	unmanaged := map[catalog.ID]*Result{}
	for _, result := range results {
		if result.Status == Unmanaged {
			unmanaged[result.ID] = result
		}
	}
	counts := map[*Result]int{}
	results = slices.DeleteFunc(results, func(part *Result) bool {
		if part.Status != Unmanaged || !part.ID.Type.PartOfParent {
			return false
		}
		whole := unmanaged[part.ID.ParentID()]
		if whole != nil {
			counts[whole]++
			whole.Risk, whole.Parts = cmp.Or(whole.Risk, part.Risk), append(whole.Parts, part)
		}
		return whole != nil
	})
	for whole, count := range counts {
		whole.note(fmt.Sprintf("it has %s that no state has", terminal.Plural(count, "part")))
	}
	return results
}
