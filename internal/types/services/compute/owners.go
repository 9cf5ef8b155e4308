package compute

import (
	"regexp"
	"strings"

	"driftscan/internal/types/catalog"
)

// Most parts of a load balancer have no labels, so GKE's are known by name or by the JSON in their description.
var (
	gatewayName = regexp.MustCompile(`^(gkegw|gkemcg)\d+-`)
	ingressName = regexp.MustCompile(`^(` + strings.Join([]string{
		`k8s-be-\d+--[0-9a-f]+$`,
		`k8s-(um|tps?|fws?)-.+--[0-9a-f]+$`,
		`k8s1-[0-9a-z]{8}-`,
		`k8s2-(um|rm|tp|ts|fr|fs)-[0-9a-z]{8}-`,
		`mci-[0-9a-z]{6}-(\d+|um|tps?|fws?|default)-`,
		`mcrt-[0-9a-f]{8}-[0-9a-f-]{27}$`,
	}, "|") + `)`)
	serviceName = regexp.MustCompile(`^(` + strings.Join([]string{
		`k8s2-((tcp|udp)-)?[0-9a-z]{8}-`,
		`(k8s-(fw-)?)?a[0-9a-f]{31}(-.+)?$`,
		`k8s-[0-9a-f]{16}-`,
	}, "|") + `)`)
	endpointName = regexp.MustCompile(`^(gke|gk3)-.+-[0-9a-f]{8}-pe$`)
)

const gkeService = "a GKE Service"

// loadBalancerOwner names the controller that made a part of a load balancer, or returns "".
func loadBalancerOwner(o catalog.Object) string {
	name, description := o.ID.Name, o.Data.Get("description").Text()
	marked := func(key string) bool {
		return strings.HasPrefix(description, "{") && strings.Contains(description, `"`+key+`"`)
	}
	switch {
	case gatewayName.MatchString(name), marked("k8sResource"):
		return "GKE Gateway"
	case ingressName.MatchString(name), marked("kubernetes.io/service-port"), marked("kubernetes.io/ingress-name"):
		return "GKE Ingress"
	case serviceName.MatchString(name), marked("networking.gke.io/service-name"), marked("kubernetes.io/service-name"):
		return gkeService
	case endpointName.MatchString(name):
		return "GKE"
	case strings.HasPrefix(name, "sca-auto-"):
		return "service connectivity automation"
	default:
		return ""
	}
}
