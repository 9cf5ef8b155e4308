package dns

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
)

var recordSets = &catalog.Collection{
	API:         api,
	Name:        "rrsets",
	Layout:      catalog.ByParent,
	Permissions: []string{"dns.resourceRecordSets.list"},
	AssetType:   "dns.googleapis.com/ResourceRecordSet",
	ItemName:    nameAndType,

	FromAssetName: recordsName,
}

func nameAndType(records value.Value) string {
	return records.Get("name").Text() + "/" + records.Get("type").Text()
}

// recordsName drops the location that only the inventory has. It takes the end from the records themselves,
// since Google does not document its form.
func recordsName(assetName string, records value.Value) string {
	name := strings.Replace(assetName, "/locations/"+resource.Location(assetName)+"/", "/", 1)
	zone, _, isInZone := strings.Cut(name, "/rrsets/")
	if !isInZone || !records.Get("type").IsSet() {
		return name
	}
	return zone + "/rrsets/" + nameAndType(records)
}

const (
	weighted = "routing_policy.wrr"
	byPlace  = "routing_policy.geo"
	failover = "routing_policy.primary_backup"
	backups  = failover + ".backup_geo"
)

// targetBlocks are the places that have health-checked targets.
var targetBlocks = []string{
	weighted + ".health_checked_targets",
	byPlace + ".health_checked_targets",
	backups + ".health_checked_targets",
	failover + ".primary",
}

var records = catalog.Attribute{
	Unordered: true,
	RefersTo:  []string{"google_compute_global_address.address", "google_compute_address.address"},
}

// RecordSet is the records of one name and type.
var RecordSet = catalog.Definition{
	Name:     "google_dns_record_set",
	Identity: catalog.Path("projects/{project}/managedZones/{managed_zone}/rrsets/{name...}/{type}"),
	Source:   catalog.Source{Collection: recordSets, Parent: ManagedZone.Name, Object: "ResourceRecordSet"},
	Attributes: catalog.Attributes{
		"rrdatas":                           records,
		"routing_policy.enable_geo_fencing": {From: "geo.enableFencing"},
		"routing_policy.health_check":       catalog.Refers("google_compute_health_check.id"),

		weighted:              {From: "wrr.items", Unordered: true},
		weighted + ".rrdatas": records,
		byPlace:               {From: "geo.items", Key: "location", Unordered: true},
		byPlace + ".rrdatas":  records,
		backups:               {From: "backupGeoTargets.items", Key: "location", Unordered: true},
		backups + ".rrdatas":  records,

		failover + ".primary":                        {From: "primaryTargets"},
		failover + ".trickle_ratio":                  {From: "trickleTraffic"},
		failover + ".enable_geo_fencing_for_backups": {From: "backupGeoTargets.enableFencing"},
	}.With(catalog.Attributes{
		"external_endpoints":      catalog.Unordered,
		"internal_load_balancers": {Key: "ip_address", Unordered: true},

		"internal_load_balancers.ip_address":  catalog.Refers("google_compute_forwarding_rule.ip_address"),
		"internal_load_balancers.network_url": network,
	}.Under(targetBlocks...)),
	KeepsEmptyBlocks: true,
	Rules: []normalize.Rule{
		{
			Name:  "record-spelling",
			Why:   "An IPv6 address has many spellings, a host name has no case, and a text may be in quotes or not.",
			Paths: []string{"rrdatas"},
			Hides: sameRecords,
			Examples: []normalize.Example{
				{
					State:  `["2001:DB8:0::1"]`,
					Hidden: `["2001:db8::1"]`,
					Drift:  `["2001:db8::2"]`,
					Around: ofType("AAAA"),
				},
				{State: `["v=spf1"]`, Hidden: `["\"v=spf1\""]`, Drift: `["\"v=spf2\""]`, Around: ofType("TXT")},
				{State: `["10 MX.a."]`, Hidden: `["10 mx.a."]`, Drift: `["20 mx.a."]`, Around: ofType("MX")},
			},
		},
		normalize.DefaultRule(failover+".primary.internal_load_balancers.load_balancer_type", "none"),
	},
	Owner:    externalDNS,
	Implicit: comesWithZone,
	Audit:    recordsAudit,
	Code:     catalog.Code{File: "dns", Label: recordLabel},
}

func ofType(recordType string) normalize.Settings {
	return normalize.Settings{"type": strconv.Quote(recordType)}
}

func sameRecords(d normalize.Difference) bool {
	canonical := func(records value.Value) []string {
		texts := records.Texts()
		for i, record := range texts {
			texts[i] = canonicalRecord(d.Resource.Want.Get("type").Text(), record)
		}
		slices.Sort(texts)
		return slices.Compact(texts)
	}
	return slices.Equal(canonical(d.Want), canonical(d.Got))
}

func canonicalRecord(recordType, record string) string {
	switch recordType {
	case "AAAA":
		if address, err := netip.ParseAddr(record); err == nil {
			return address.String()
		}
	case "MX", "DS":
		return strings.ToLower(record)
	case "TXT":
		return strings.ToLower(strings.Trim(record, `"`))
	}
	return record
}

// comesWithZone knows a zone's SOA record and its own name servers. Those of a subdomain are a delegation.
func comesWithZone(o catalog.Object) bool {
	isApex := o.Parent == nil || o.Parent.Data.Get("dnsName").Text() == o.Data.Get("name").Text()
	recordType := o.Data.Get("type").Text()
	isOwnNameServers := recordType == "NS" && isApex
	return recordType == "SOA" || isOwnNameServers
}

// externalDNS knows the records in which Kubernetes' ExternalDNS keeps what it owns.
func externalDNS(o catalog.Object) string {
	if strings.Contains(o.Data.Get("rrdatas").First().Text(), "heritage=external-dns") {
		return "ExternalDNS"
	}
	return ""
}

func recordLabel(o catalog.Object) string { return strings.ReplaceAll(o.ID.Name, "*", "wildcard") }
