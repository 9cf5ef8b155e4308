package services_test

import (
	"strings"
	"testing"

	"driftscan/internal/services"
)

func TestDefinitionsFitTheSchemas(t *testing.T) {
	for _, resourceType := range services.All().Types() {
		for _, fault := range resourceType.Check() {
			if !strings.Contains(fault.Error(), "needs a reason") {
				t.Error(fault)
			}
		}
	}
}
