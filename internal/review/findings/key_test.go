package findings

import "testing"

func TestAKeySurvivesAMoveButTellsApartWhatHasNoID(t *testing.T) {
	router := Resource{Type: "google_compute_router", ID: "projects/p/regions/r/routers/n", State: "a", Address: "x.y"}
	moved := router
	moved.State, moved.Address = "b", "x.z"
	if router.Key() != moved.Key() {
		t.Errorf("%v became %v", router.Key(), moved.Key())
	}
	const released = "bcd40ea00b95b32c30e021ea16a341cf"
	if got := router.Key().Fingerprint("changed", "description"); got != released {
		t.Errorf("the fingerprint is %s, and releases have given %s", got, released)
	}
	router.ID, moved.ID = "", ""
	if router.Key().Fingerprint("diverged", "") == moved.Key().Fingerprint("diverged", "") {
		t.Error("two resources that only the code has share a fingerprint")
	}
}
