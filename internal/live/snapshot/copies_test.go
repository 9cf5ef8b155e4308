package snapshot

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"driftscan/internal/readers"
	"driftscan/internal/testing/servicestest"
)

const (
	readMonday     = `"read_time": "2030-01-07T00:00:00Z"`
	readTuesday    = `"readTime": "2030-01-08 00:00:00.5 UTC"`
	updatedMonday  = `"update_time": "2030-01-07T00:00:00Z"`
	updatedTuesday = `"updateTime": "2030-01-08 00:00:00"`
)

// router returns a line of an export. name is PROJECT/NAME, and more are further members of the asset.
func router(name, description string, more ...string) string {
	const form = `{"name": "//compute.googleapis.com/projects/%s/regions/r-a1/routers/%s", ` +
		`"asset_type": "compute.googleapis.com/Router", "resource": {"data": {"description": %q}}`
	project, name, _ := strings.Cut(name, "/")
	return strings.Join(append([]string{fmt.Sprintf(form, project, name, description)}, more...), ", ") + "}\n"
}

func loadAll(files []string) (*Store, error) {
	store := NewStore(servicestest.Catalog)
	for i, content := range files {
		if err := store.Load(fmt.Sprint("file-", i), strings.NewReader(content)); err != nil {
			return nil, err
		}
	}
	return store, store.Check()
}

// inBothOrders runs a test twice, since the order of the files says nothing of their age.
func inBothOrders(t *testing.T, name string, files []string, test func(*testing.T, *Store, error)) {
	for range 2 {
		t.Run(name, func(t *testing.T) {
			store, err := loadAll(files)
			test(t, store, err)
		})
		slices.Reverse(files)
	}
}

func TestTheNewestCopyCounts(t *testing.T) {
	for name, files := range map[string][]string{
		"by read time":    {router("p/a", "old", readMonday), router("p/a", "new", readTuesday)},
		"by update time":  {router("p/a", "old", updatedMonday), router("p/a", "new", updatedTuesday)},
		"in one file":     {router("p/a", "new", readTuesday) + router("p/a", "old", readMonday)},
		"the same twice":  {router("p/a", "new"), router("p/a", "new")},
		"another project": {router("q/b", "old", readMonday), router("p/a", "new", readTuesday)},
		"a repeated line": {router("p/a", "new") + router("p/a", "new") + router("q/b", "") + router("q/c", "")},
		"a marked deletion": {
			router("p/a", "old", readMonday) + router("p/b", "old", readMonday),
			router("p/a", "new", readTuesday) + router("p/b", "old", readTuesday, `"deleted": true`),
		},
		"past a tie between older ones": {
			router("p/a", "old", readMonday), router("p/a", "other", readMonday), router("p/a", "new", readTuesday),
		},
	} {
		inBothOrders(t, name, files, func(t *testing.T, store *Store, err error) {
			if err != nil {
				t.Fatal(err)
			}
			assets := store.Read(t.Context(), readers.Request{Project: "p", Types: servicestest.Catalog.Types()}).Assets
			if len(assets) != 1 || assets[0].Data.Get("description").Text() != "new" {
				t.Errorf("got %v", assets)
			}
		})
	}
}

func TestAMixtureThatCouldHideDriftIsRefused(t *testing.T) {
	const (
		undecided = "routers/a that differ, with no time to tell the newer"
		maybeGone = "routers/b (file-"
	)
	for _, test := range []struct {
		name, want string
		files      []string
	}{
		{"no times", undecided, []string{router("p/a", "old"), router("p/a", "new")}},
		{"one time", undecided, []string{router("p/a", "old", readMonday), router("p/a", "new")}},
		{"the same time", undecided, []string{router("p/a", "old", readMonday), router("p/a", "new", readMonday)}},
		{"only in the older", maybeGone, []string{
			router("p/a", "", readMonday) + router("p/b", "", readMonday), router("p/a", "", readTuesday),
		}},
		{"nothing in common", maybeGone, []string{router("p/b", "", readMonday), router("p/a", "", readTuesday)}},
		{"only in one of two files", maybeGone, []string{router("p/a", "") + router("p/b", ""), router("p/a", "")}},
		{"two exports in one file", maybeGone, []string{router("p/a", "") + router("p/b", "") + router("p/a", "")}},
	} {
		inBothOrders(t, test.name, test.files, func(t *testing.T, _ *Store, err error) {
			for _, part := range []string{test.want, mixtureAdvice} {
				if err == nil || !strings.Contains(err.Error(), part) {
					t.Errorf("got %v, want %q in it", err, part)
				}
			}
		})
	}
}

func TestAStoreIsAsOldAsTheOldestCopyThatCounts(t *testing.T) {
	for want, files := range map[string][]string{
		"2030-01-07T00:00:00Z": {router("q/b", "", readMonday), router("p/a", "", readTuesday)},
		"2030-01-08T00:00:00Z": {router("p/a", "", readMonday), router("p/a", "", readTuesday)},
		"":                     {router("p/a", "", updatedMonday)},
	} {
		inBothOrders(t, want, files, func(t *testing.T, store *Store, err error) {
			if err != nil {
				t.Fatal(err)
			}
			if store.Taken != want {
				t.Errorf("got %q", store.Taken)
			}
		})
	}
}

// The export's projects grow with it, and each is read.
func BenchmarkExportSize(b *testing.B) {
	const routersInAProject = 10
	for _, count := range []int{10_000, 100_000} {
		var export strings.Builder
		for i := range count {
			export.WriteString(router(fmt.Sprintf("p-%d/r-%d", i/routersInAProject, i), "", readMonday))
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				store, err := loadAll([]string{export.String()})
				if err != nil {
					b.Fatal(err)
				}
				for _, project := range store.Projects() {
					request := readers.Request{Project: project, Types: servicestest.Catalog.Types()}
					if len(store.Read(b.Context(), request).Assets) != routersInAProject {
						b.Fatal("routers are missing from", project)
					}
				}
			}
		})
	}
}
