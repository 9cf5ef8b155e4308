package normalize

import "driftscan/internal/resource"

func init() {
	specs[resource.Router] = &Spec{
		Keys:    map[string]string{"bgp.advertised_ip_ranges": "range"},
		Secrets: []string{"md5_authentication_keys.key"},
	}
	specs[resource.NAT] = &Spec{
		Rules: []Rule{{
			// Provider 2 stored 0 for a timeout that the API omits, where later ones store the default.
			Name: "default-timeout",
			Paths: []string{
				"udp_idle_timeout_sec", "icmp_idle_timeout_sec", "tcp_established_idle_timeout_sec",
				"tcp_transitory_idle_timeout_sec", "tcp_time_wait_timeout_sec",
			},
			Hides: func(d Difference) bool { return added(d) && d.Live.Text() == d.Field.Default.Text() },
		}},
		Keys: map[string]string{"subnetwork": "name", "nat64_subnetwork": "name", "rules": "rule_number"},
	}
}
