package readers

import (
	"regexp"

	"driftscan/internal/gcp"
	"driftscan/internal/resource"
	"driftscan/internal/value"
)

func init() {
	registered[resource.Router] = &reader{
		list: &listing{
			assetType: "compute.googleapis.com/Router", service: gcp.Compute, collection: "routers",
			permission: "compute.routers.list", layout: aggregated,
		},
		owner: routerOwner,
		fields: table{
			"region":                  identity,
			"network":                 link,
			"params":                  sentOnCreation,
			"md5_authentication_keys": {never: "the API does not return the keys"},
		},
	}
	registered[resource.NAT] = &reader{
		within: "nats",
		fields: table{
			"region":            identity,
			"router":            identity,
			"initial_nat_ips":   sentOnCreation,
			"auto_network_tier": {never: "providers from 6 on do not read it back"},

			"udp_idle_timeout_sec":             {convert: orDefault(value.NewInt(30))},
			"icmp_idle_timeout_sec":            {convert: orDefault(value.NewInt(30))},
			"tcp_established_idle_timeout_sec": {convert: orDefault(value.NewInt(1200))},
			"tcp_transitory_idle_timeout_sec":  {convert: orDefault(value.NewInt(30))},
			"tcp_time_wait_timeout_sec":        {convert: orDefault(value.NewInt(120))},

			"nat_ips":                               link,
			"drain_nat_ips":                         link,
			"subnetwork":                            {from: "subnetworks"},
			"subnetwork.name":                       link,
			"nat64_subnetwork":                      {from: "nat64Subnetworks"},
			"nat64_subnetwork.name":                 link,
			"rules.action.source_nat_active_ips":    link,
			"rules.action.source_nat_drain_ips":     link,
			"rules.action.source_nat_active_ranges": link,
			"rules.action.source_nat_drain_ranges":  link,
		},
		variants: []variant{{before: "initial_nat_ips", fields: table{"auto_network_tier": {}}}},
	}
}

var secureWebProxyRouter = regexp.MustCompile(`^swg-autogen-router-\d+$`)

func routerOwner(o Object) string {
	if secureWebProxyRouter.MatchString(o.ID.Name) {
		return "Secure Web Proxy"
	}
	return ""
}
