package catalog_test

import (
	"testing"

	"driftscan/internal/types/services"
)

func TestWithoutAllTheProviderStillReadsATypeThatGainedAReader(t *testing.T) {
	const machine, bucket = "google_compute_instance", "google_storage_bucket"
	defaults := services.All().Defaults()
	withProvider := defaults.WithUndefined(func(string) bool { return true })
	if found := withProvider.Find(machine); found == nil || found.HasReader() || withProvider.NeedsAll(machine) {
		t.Errorf("with the provider, a machine is %v", found)
	}
	if !defaults.NeedsAll(machine) || !withProvider.NeedsAll(bucket) || withProvider.Find(bucket) != nil {
		t.Error("a type does not need --all that did")
	}
}
