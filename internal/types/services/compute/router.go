package compute

import (
	"regexp"
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/convert"
)

var routers = collection("routers", "Router", catalog.Aggregated, "compute.routers.list")

const usualKeepalive = 20

// Router is a Cloud Router.
var Router = catalog.Definition{
	Name:     "google_compute_router",
	Default:  true,
	Identity: catalog.Path("projects/{project}/regions/{region}/routers/{name}"),
	Source:   catalog.Listed(routers, "Router"),
	Attributes: catalog.Attributes{
		"network":                  catalog.Link(NetworkID),
		"params":                   catalog.SentOnCreation,
		"md5_authentication_keys":  {Never: "the API does not return the keys", Masked: true},
		"bgp.asn":                  {Accepts: isPrivateASN},
		"bgp.advertised_groups":    catalog.Unordered,
		"bgp.advertised_ip_ranges": {Key: "range", KeyForm: normalize.RangeKey},
		"bgp.keepalive_interval":   {Convert: convert.OrNumber(usualKeepalive)},
		"ncc_gateway":              catalog.Link(),
	},
	Variants: []catalog.Variant{{Before: "ncc_gateway", Attributes: catalog.Attributes{"bgp.keepalive_interval": {}}}},
	Rules: []normalize.Rule{
		normalize.RangeRule("bgp.advertised_ip_ranges.range"),
		{
			Name:  "default-keepalive",
			Why:   "Where the API leaves out the default, providers before 7.41 store 0, and later ones 20.",
			Paths: []string{"bgp.keepalive_interval"},
			Hides: normalize.EmptyOr(usualKeepalive),
			Examples: []normalize.Example{
				{State: `20`, Hidden: `null`, Drift: `30`},
				{State: `0`, Hidden: `20`, Drift: `30`},
			},
		},
	},
	Owner: routerOwner,
	Audit: catalog.Audit{LoggedAs: []string{"gce_router"}},
	Code:  catalog.Code{File: "nat", Tidy: tidyRouter},
}

func isPrivateASN(v value.Value) bool {
	const partnerInterconnect = 16550
	asn := v.Float()
	isPrivate16Bit := asn >= 64512 && asn <= 65534
	isPrivate32Bit := asn >= 4200000000 && asn <= 4294967294
	return asn == partnerInterconnect || isPrivate16Bit || isPrivate32Bit
}

var secureWebProxyRouter = regexp.MustCompile(`^swg-autogen-router-\d+$`)

func routerOwner(o catalog.Object) string {
	if secureWebProxyRouter.MatchString(o.ID.Name) {
		return "Secure Web Proxy"
	}
	return ""
}

func tidyRouter(d *catalog.Draft) {
	const ranges = "bgp.advertised_ip_ranges"
	if d.At("bgp.advertise_mode").Text() != "CUSTOM" {
		for _, path := range []string{"bgp.advertised_groups", ranges} {
			if !d.At(path).IsEmpty() {
				d.Ignore(path, "The provider accepts it only with advertise_mode CUSTOM.")
				d.Drop(path)
			}
		}
	}
	if d.At(ranges).IsSet() { // before provider 7 a list, which an import sorts
		byRange := func(a, b value.Value) int { return strings.Compare(a.Get("range").Text(), b.Get("range").Text()) }
		d.Set(ranges, value.NewList(slices.SortedStableFunc(slices.Values(d.At(ranges).Items()), byRange)...))
	}
	if !d.Data.Get("md5AuthenticationKeys").IsEmpty() {
		d.Remark("", "The router has MD5 authentication keys, which cannot be read back. "+
			"Add them before you recreate it.")
	}
	if !d.Data.Get("bgpPeers").IsEmpty() || !d.Data.Get("interfaces").IsEmpty() {
		d.Remark("", "The router has interfaces or BGP peers. "+
			"They are resources of other types, which driftscan does not write.")
	}
}
