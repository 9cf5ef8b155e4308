package services_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"driftscan/internal/types/catalog"
	"driftscan/internal/types/services"

	"driftscan/internal/types/schema"
)

// A slip in a path would otherwise pass unseen.
func TestDefinitionsFitTheSchemas(t *testing.T) {
	for _, resourceType := range services.All().Types() {
		t.Run(resourceType.Name, func(t *testing.T) {
			if resourceType.Schema() == nil {
				t.Fatal("it has no schema: run make schemas")
			}
			checker{resourceType, resourceType.Schema(), t.Errorf}.checkAll()
		})
	}
}

type checker struct {
	*catalog.Type
	root  *schema.Field
	fault func(format string, args ...any)
}

func (k checker) checkAll() {
	k.checkPaths()
	for _, path := range slices.Sorted(maps.Keys(k.Attributes)) {
		k.checkAttribute(path, k.Attributes[path])
	}
	k.root.Walk(k.checkOrder)
	k.checkOlderReleases()
	for _, rule := range k.Rules {
		if rule.Why == "" || len(rule.Examples) == 0 {
			k.fault("the rule %s needs a reason and an example", rule.Name)
		}
	}
	if k.Code.File == "" {
		k.fault("it needs a file for its code")
	}
}

func (k checker) checkPaths() {
	paths := slices.Concat(slices.Collect(maps.Keys(k.Attributes)), k.Identity.Reads, []string{k.Labels})
	for _, argument := range (catalog.ID{Type: k.Type}).Arguments() {
		// A type may leave out the project where its parent's name is enough.
		isLeftOut := argument.Name == "project" && k.Parent != nil
		if !isLeftOut {
			paths = append(paths, argument.Name)
		}
	}
	paths = append(paths, k.Code.NamedBy)
	for _, variant := range k.Variants {
		paths = slices.AppendSeq(append(paths, variant.Before), maps.Keys(variant.Attributes))
	}
	for _, rule := range k.Rules {
		paths = append(paths, rule.Paths...)
	}
	for _, risk := range k.Risks {
		paths = append(paths, risk.Paths...)
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if path != "" && !k.root.Has(path) {
			k.fault("the schema has no %s", path)
		}
	}
	if k.DefaultLabels != k.root.Has("terraform_labels") {
		k.fault("DefaultLabels must be set exactly if the schema has terraform_labels")
	}
}

func (k checker) checkAttribute(path string, attribute catalog.Attribute) {
	field := k.root.Find(path)
	if field == nil {
		return
	}
	cannotHaveKey := field.Single || !field.Has(attribute.Key)
	if attribute.Key != "" && cannotHaveKey {
		k.fault("%s is no repeated block with the key %s", path, attribute.Key)
	}
	isForBlocks := attribute.Switch || attribute.OffIsAbsent || attribute.EvenEmpty
	if isForBlocks && !field.IsBlock() {
		k.fault("%s is no block", path)
	}
	for _, reference := range attribute.RefersTo {
		name, target, _ := strings.Cut(reference, ".")
		other := schema.Of(name)
		if other == nil || !other.Has(target) {
			k.fault("%s refers to %s, which is in no schema", path, reference)
		}
	}
}

func (k checker) checkOlderReleases() {
	for _, release := range schema.Embedded {
		older := schema.Provider{Release: release}.Schema(k.Name)
		if older == nil {
			continue
		}
		older.Walk(func(field *schema.Field) bool {
			if field.Settable() && !k.root.Has(field.Path) {
				k.fault("provider %s has %s, which would not be compared: mark it Retired", release, field.Path)
			}
			return k.root.Has(field.Path)
		})
	}
}

func (k checker) checkOrder(field *schema.Field) bool {
	attribute := k.Attribute(field.Path)
	if !field.Settable() || attribute.Never != "" {
		return false
	}
	if field.Shape == schema.List && !field.Single && attribute.Ordered == attribute.Unordered {
		k.fault("the list %s must be either Ordered or Unordered", field.Path)
	}
	return true
}
