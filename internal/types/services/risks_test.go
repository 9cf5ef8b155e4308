package services_test

import (
	"slices"
	"testing"

	"driftscan/internal/compare/drift"
	"driftscan/internal/normalize"
)

// change is one value that differs, in a resource that has the same other settings on both sides.
type change struct {
	resourceType, path, state, live string
	around                          normalize.Settings
}

func (c change) found(t *testing.T) []drift.Change {
	t.Helper()
	state, live := build(c.path, c.state, c.around), build(c.path, c.live, c.around)
	changes := compare(named(c.resourceType), state, live).Changes
	if len(changes) == 0 {
		t.Errorf("%v is no change", c)
	}
	return changes
}

func TestOnlyWhatLetsSomeoneInOrTakesAProtectionOffIsARisk(t *testing.T) {
	const (
		world, office = `["0.0.0.0/0"]`, `["192.0.2.0/24"]`
		web           = `[{"protocol": "tcp", "ports": ["80", "443"]}]`
		networks      = "settings.ip_configuration.authorized_networks"
		authorized    = "master_authorized_networks_config"
	)
	allows := normalize.Settings{"allow": web}
	open := normalize.Settings{"allow": web, "source_ranges": world}
	for _, test := range []struct {
		change
		isRisk bool
	}{
		{change{"compute_firewall", "source_ranges", office, world, allows}, true},
		{change{"compute_firewall", "source_ranges", office, `["::/0"]`, allows}, true},
		{change{"compute_firewall", "source_ranges", world, office, allows}, false},
		{change{"compute_firewall", "source_ranges", office, world, normalize.Settings{"deny": web}}, false},
		{change{"compute_firewall", "disabled", `true`, `false`, open}, true},
		{change{"compute_firewall", "allow", web, `[{"protocol": "tcp", "ports": ["22"]}]`, open}, true},
		{change{"compute_firewall", "allow", web, `[{"protocol": "tcp", "ports": ["443"]}]`, open}, false},
		{change{"compute_firewall", "priority", `1000`, `900`, open}, false},
		{change{"compute_backend_service", "security_policy", `"edge"`, `""`, nil}, true},
		{change{"compute_backend_service", "security_policy", `"edge"`, `"other"`, nil}, false},
		{change{"compute_backend_service", "iap.enabled", `true`, `false`, nil}, true},
		{change{"container_cluster", authorized, `[{"cidr_blocks": []}]`, `[]`, nil}, true},
		{change{"container_cluster", authorized + ".cidr_blocks", `[]`, `[{"cidr_block": "0.0.0.0/0"}]`, nil}, true},
		{change{"container_cluster", authorized + ".cidr_blocks", `[]`, `[{"cidr_block": "10.0.0.0/8"}]`, nil}, false},
		{change{"container_node_pool", "network_config.enable_private_nodes", `true`, `false`, nil}, true},
		{change{"cloudfunctions_function", "ingress_settings", `"ALLOW_INTERNAL_ONLY"`, `"ALLOW_ALL"`, nil}, true},
		{change{"cloudfunctions_function", "ingress_settings", `"ALLOW_ALL"`, `"ALLOW_INTERNAL_ONLY"`, nil}, false},
		{change{"storage_bucket", "public_access_prevention", `"enforced"`, `"inherited"`, nil}, true},
		{change{"sql_database_instance", networks, `[]`, `[{"value": "0.0.0.0/0"}]`, nil}, true},
		{change{"sql_database_instance", "settings.backup_configuration.enabled", `true`, `false`, nil}, true},
		{change{"sql_database_instance", "settings.backup_configuration.enabled", `false`, `true`, nil}, false},
	} {
		isRisk := slices.ContainsFunc(test.found(t), func(c drift.Change) bool { return c.Risk != "" })
		if isRisk != test.isRisk {
			t.Errorf("%v: a risk is %t, want %t", test.change, isRisk, test.isRisk)
		}
	}
}

func TestReplacementsThatTheProviderDecidesInCode(t *testing.T) {
	const attachments = "projects/p/regions/r/serviceAttachments/"
	for _, test := range []struct {
		change
		replaces bool
	}{
		{change{"compute_subnetwork", "ip_cidr_range", `"10.0.0.0/24"`, `"10.0.0.0/20"`, nil}, true},
		{change{"compute_subnetwork", "ip_cidr_range", `"10.0.0.0/20"`, `"10.0.1.0/24"`, nil}, false},
		{change{"compute_forwarding_rule", "target", `"` + attachments + `a"`, `"` + attachments + `b"`, nil}, true},
		{change{"compute_forwarding_rule", "target", `"pool-a"`, `"pool-b"`, nil}, false},
		{change{"sql_database_instance", "settings.disk_size", `10`, `20`, nil}, true},
		{change{"sql_database_instance", "settings.disk_size", `20`, `10`, nil}, false},
		{change{"sql_database_instance", "settings.ip_configuration.private_network", `""`, `"n"`, nil}, true},
	} {
		replaces := slices.ContainsFunc(test.found(t), func(c drift.Change) bool { return c.ForcesReplacement })
		if replaces != test.replaces {
			t.Errorf("%v: replaces is %t, want %t", test.change, replaces, test.replaces)
		}
	}
}
