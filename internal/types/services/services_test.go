package services_test

import (
	"testing"

	"driftscan/internal/types/services"
)

func TestDefinitionsFitTheSchemas(t *testing.T) {
	for _, resourceType := range services.All().Types() {
		for _, fault := range resourceType.Check() {
			t.Error(fault)
		}
	}
}
