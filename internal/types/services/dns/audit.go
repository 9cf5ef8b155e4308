package dns

import (
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
)

// Calls about a zone and about its records are all logged under the zone.
var (
	loggedAs     = []string{"dns_managed_zone"}
	zoneAudit    = catalog.Audit{LoggedAs: loggedAs, NameLabel: "zone_name", Changes: changesZone}
	recordsAudit = catalog.Audit{LoggedAs: loggedAs, Changes: changesRecords}
)

func changesZone(_ catalog.ID, call value.Value) bool {
	return strings.HasPrefix(call.Get("methodName").Text(), "dns.managedZones.")
}

func changesRecords(id catalog.ID, call value.Value) bool {
	if changesZone(id, call) {
		return strings.HasSuffix(call.Get("methodName").Text(), ".delete")
	}
	request := call.Get("request")
	named := slices.Concat(
		request.At("change.additions").Items(),
		request.At("change.deletions").Items(),
		[]value.Value{request, request.Get("resourceRecordSet"), request.Get("rrset")},
	)
	named = slices.DeleteFunc(named, func(records value.Value) bool { return !records.Get("type").Exists() })
	isOwn := func(records value.Value) bool { return recordSets.NameOf(records) == id.Name }
	// A call that names no records may be about any.
	return len(named) == 0 || slices.ContainsFunc(named, isOwn)
}
