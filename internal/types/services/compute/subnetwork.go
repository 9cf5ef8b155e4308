package compute

import (
	"net/netip"
	"regexp"
	"slices"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
)

var subnetworks = collection("subnetworks", "Subnetwork", catalog.Aggregated, "compute.subnetworks.list")

const sendsEmpty = "send_secondary_ip_range_if_empty"

// Subnetwork is a subnet of a VPC network.
var Subnetwork = catalog.Definition{
	Name:     "google_compute_subnetwork",
	Identity: catalog.Path("projects/{project}/regions/{region}/subnetworks/{name}"),
	Source:   catalog.Listed(subnetworks, "Subnetwork"),
	Needs:    &catalog.Dependency{Collection: networks, Join: withNetworkMode},
	Attributes: catalog.Attributes{
		"params":           catalog.SentOnCreation,
		sendsEmpty:         catalog.ProviderOnly,
		"enable_flow_logs": {Retired: "6.49.2"},

		"network":                 catalog.Link(NetworkID),
		"ip_cidr_range":           {Replaces: undoingShrinks},
		"reserved_internal_range": catalog.Link(),

		"log_config":                 {Convert: unlessDisabled},
		"log_config.metadata_fields": {Convert: onlyIfCustom},

		"secondary_ip_range": {
			From:      "secondaryIpRanges",
			Key:       "range_name",
			Unordered: true,
			Planned:   noneIfSentEmpty,
		},
		"secondary_ip_range.reserved_internal_range": catalog.Link(),
	},
	// Provider 6 takes ip_collection, but does not read it.
	Variants: []catalog.Variant{
		{Before: "resolve_subnet_mask", Attributes: catalog.Attributes{"ip_collection": catalog.NotReadBack}},
	},
	Rules: []normalize.Rule{
		ipSpellingRule("internal_ipv6_prefix"),
		normalize.RangeRule("external_ipv6_prefix", "secondary_ip_range.ip_cidr_range"),
		{
			Name:  "flow-logs-said-twice",
			Why:   "Provider 6 has a flag for flow logs beside their block. Either stands for the other.",
			Paths: []string{"enable_flow_logs", "log_config"},
			Hides: isOtherFormOfFlowLogs,
			Examples: []normalize.Example{{
				Path:        "log_config",
				State:       `[]`,
				Hidden:      `[{"flow_sampling": 0.5}]`,
				Around:      normalize.Settings{"enable_flow_logs": `true`},
				DriftAround: normalize.Settings{"enable_flow_logs": `false`},
			}},
		},
		{
			Name:  "range-added-by-gke",
			Why:   "GKE adds ranges for its pods and services, which Terraform leaves alone if the code sets none.",
			Paths: []string{"secondary_ip_range"},
			Hides: isRangeLeftToGKE,
			Examples: []normalize.Example{{
				State:  `[]`,
				Hidden: `[{"range_name": "gke-web-pods-0a1b2c3d", "ip_cidr_range": "10.4.0.0/14"}]`,
				Drift:  `[{"range_name": "pods", "ip_cidr_range": "10.4.0.0/14"}]`,

				DriftAround: normalize.Settings{sendsEmpty: `true`},
			}},
		},
	},
	Owner:    subnetworkOwner,
	Implicit: func(o catalog.Object) bool { return o.Data.Get(ofAutoMode).True() && o.ID.Name != defaultNetwork },
	Code:     catalog.Code{File: "network", Tidy: tidySubnetwork},
}

// ofAutoMode is the field that withNetworkMode adds.
const ofAutoMode = "@ofAutoMode"

var (
	autoModeRanges = netip.MustParsePrefix("10.128.0.0/9")
	gkeRange       = regexp.MustCompile(`^gke-.+-(pods|services)-[0-9a-f]{8}$`)
	gkeSubnetwork  = regexp.MustCompile(`^(gke|gk3)-.+-(subnet-[0-9a-f]{8}|[0-9a-f]{8}-pe-subnet)$`)
)

// withNetworkMode marks the subnetworks that a network in auto mode makes in every region.
func withNetworkMode(subnetwork value.Value, find func(link string) value.Value) (value.Value, bool) {
	link := subnetwork.Get("network").Text()
	addresses, err := netip.ParsePrefix(subnetwork.Get("ipCidrRange").Text())
	if err != nil || !autoModeRanges.Contains(addresses.Addr()) {
		return subnetwork, false
	}
	return subnetwork.With(ofAutoMode, value.NewBool(find(link).Get("autoCreateSubnetworks").True())), false
}

func subnetworkOwner(o catalog.Object) string {
	switch {
	case o.ID.Name == defaultNetwork && isOnDefaultNetwork(o):
		return catalog.Google
	case gkeSubnetwork.MatchString(o.ID.Name):
		return "GKE"
	default:
		return ""
	}
}

func isOnDefaultNetwork(o catalog.Object) bool {
	return resource.LastSegment(o.Data.Get("network").Text()) == defaultNetwork
}

// noneIfSentEmpty is for the flag under which no ranges in the code means none, and not whatever is live.
func noneIfSentEmpty(ranges, subnetwork value.Value) value.Value {
	if len(ranges.Items()) == 0 && subnetwork.Get(sendsEmpty).Text() == "true" {
		return value.NewList()
	}
	return value.Value{}
}

func isOtherFormOfFlowLogs(d normalize.Difference) bool {
	blocks := d.Resource.At("log_config")
	stateHasBlock, liveHasBlock := blocks.Want.First().Exists(), blocks.Got.First().Exists()
	if d.Path == "enable_flow_logs" {
		return stateHasBlock != liveHasBlock && d.Want.True() == stateHasBlock
	}
	return !stateHasBlock && d.Resource.Want.Get("enable_flow_logs").True()
}

func isRangeLeftToGKE(d normalize.Difference) bool {
	state := d.Resource.Want
	if state.Get(sendsEmpty).True() || slices.ContainsFunc(state.Get("secondary_ip_range").Items(), isOwnRange) {
		return false
	}
	eitherIsGKEs := !isOwnRange(d.Got) || !isOwnRange(d.Want)
	return d.Path == "secondary_ip_range" && eitherIsGKEs
}

// undoingShrinks reports whether the state's range lacks a part of the live one. A range can only grow in place.
func undoingShrinks(c catalog.Change) bool {
	state, stateErr := netip.ParsePrefix(c.Want.Text())
	live, liveErr := netip.ParsePrefix(c.Got.Text())
	if stateErr != nil || liveErr != nil {
		return false
	}
	return state.Bits() > live.Bits() || !state.Contains(live.Addr())
}

// unlessDisabled drops a log configuration that says it is off.
func unlessDisabled(config, _ value.Value) value.Value {
	enable := config.Get("enable")
	if enable.IsSet() && !enable.True() {
		return value.Value{}
	}
	return config
}

func onlyIfCustom(fields, subnetwork value.Value) value.Value {
	if subnetwork.At("logConfig.metadata").Text() != "CUSTOM_METADATA" {
		return value.Value{}
	}
	return fields
}

func tidySubnetwork(d *catalog.Draft) {
	// Beside other ranges GKE's must stay, or the provider would plan to remove them.
	if !slices.ContainsFunc(d.At("secondary_ip_range").Items(), isOwnRange) {
		d.Drop("secondary_ip_range")
	}
	d.DropIf("purpose", "PRIVATE")
	d.DropIf("stack_type", "IPV4_ONLY")
	d.DropIf("private_ipv6_google_access", "DISABLE_GOOGLE_ACCESS")
}

// IsRangeOfGKE reports whether a secondary range has a name that GKE gives.
func IsRangeOfGKE(name string) bool { return gkeRange.MatchString(name) }

func isOwnRange(item value.Value) bool { return !IsRangeOfGKE(item.Get("range_name").Text()) }
