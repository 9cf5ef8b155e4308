package hclgen

import (
	"driftscan/internal/resource"
	"driftscan/internal/value"
)

func init() {
	styles[resource.Router] = &style{tidy: func(d *draft) {
		if d.at("bgp.advertise_mode").Text() != "CUSTOM" {
			for _, path := range []string{"bgp.advertised_groups", "bgp.advertised_ip_ranges"} {
				if !d.at(path).IsEmpty() {
					d.ignore(d.schema.Find(path), "The provider accepts it only with advertise_mode CUSTOM.")
					d.drop(path)
				}
			}
		}
		if ranges := d.at("bgp.advertised_ip_ranges"); ranges.IsSet() { // before provider 7 a list, which an import sorts
			d.set("bgp.advertised_ip_ranges", value.NewList(inKeyOrder(ranges.Items())...))
		}
		if !d.Data.Get("md5AuthenticationKeys").IsEmpty() {
			d.remark("", "The router has MD5 authentication keys, which cannot be read back. Add them before you recreate it.")
		}
		if !d.Data.Get("bgpPeers").IsEmpty() || !d.Data.Get("interfaces").IsEmpty() {
			d.remark("", "The router has interfaces or BGP peers. They are resources of other types, which driftscan does not write.")
		}
	}}
	styles[resource.NAT] = &style{tidy: func(d *draft) {
		if tier := d.Data.Get("autoNetworkTier").Text(); tier == "STANDARD" && !d.at("auto_network_tier").IsSet() {
			d.remark("", `auto_network_tier is "STANDARD" live, but an import does not read it. Add it before you recreate the NAT.`)
		}
		if types := d.at("endpoint_types").Texts(); len(types) == 1 && types[0] == "ENDPOINT_TYPE_VM" { // the API's default
			d.drop("endpoint_types")
		}
	}}
}
