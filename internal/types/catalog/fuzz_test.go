package catalog_test

import (
	"strings"
	"testing"

	"driftscan/internal/types/services"
)

// A link that a type's template takes is written back as a path that gives the same id.
func FuzzParseID(f *testing.F) {
	f.Add("https://compute.example.com/v1/projects/p/regions/us-east1/routers/edge")
	f.Add("projects/p/managedZones/z/rrsets/0/25.2.0.192.in-addr.arpa./NS")
	f.Add("//container.googleapis.com/projects/p/zones/us-east1-b/clusters/c/nodePools/web")
	f.Add("projects/p/topics/t/roles/viewer user:ada@example.com")
	types := services.All().Types()
	f.Fuzz(func(t *testing.T, link string) {
		for _, resourceType := range types {
			id, ok := resourceType.ParseID(link)
			if !ok {
				continue
			}
			again, _ := resourceType.ParseID(id.Path())
			if again != id {
				t.Errorf("%s: %q is written as %q, which is another id", resourceType.Name, link, id.Path())
			}
			if !id.IsNamed() || !id.IsPlaced() || !strings.Contains(link, id.Name) {
				t.Errorf("%s: %q gives the name %q in %q", resourceType.Name, link, id.Name, id.Location)
			}
		}
	})
}
