package compute

import (
	"net/netip"
	"strings"

	"driftscan/internal/normalize"
)

// ipSpellingRule is the rule for an attribute that holds an IP address, with or without a prefix length.
func ipSpellingRule(path string) normalize.Rule {
	return normalize.Rule{
		Name:  "address-spelling",
		Why:   "Two spellings of one IP address are the same.",
		Paths: []string{path},
		Hides: normalize.EachString(sameAddress),
		Examples: []normalize.Example{
			{State: `"fd20:0:0:1:0:0:0:0/96"`, Hidden: `"fd20:0:0:1::/96"`, Drift: `"fd20:0:0:2::/96"`},
		},
	}
}

// sameAddress compares the prefix lengths only if both sides have one.
func sameAddress(a, b string) bool {
	a, aBits, aHasBits := strings.Cut(a, "/")
	b, bBits, bHasBits := strings.Cut(b, "/")
	first, firstErr := netip.ParseAddr(a)
	second, secondErr := netip.ParseAddr(b)
	lengthsAgree := !aHasBits || !bHasBits || aBits == bBits
	return firstErr == nil && secondErr == nil && first == second && lengthsAgree
}

func isAddress(text string) bool {
	address, _, _ := strings.Cut(text, "/")
	_, err := netip.ParseAddr(address)
	return err == nil
}
