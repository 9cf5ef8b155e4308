//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"driftscan/internal/base/value"
)

// Prometheus itself reads the metrics, with its strict OpenMetrics parser, and evaluates the example's rule.
func TestTheAlertFiresOnDriftAndOnAFailedScan(t *testing.T) {
	w := newRepository(t)
	w.write("CODEOWNERS", "/network/ @lantern/network\n/shop/ @lantern/shop\n")
	scan := func(wantCode int, flags ...string) {
		always := []string{"report", "--all", "--config=.", "--history=history.json", "--output=openmetrics=metrics"}
		w.driftscan(wantCode, append(always, flags...)...)
	}
	scan(2)
	p := w.startPrometheus("metrics")
	p.wantAlerts("@lantern/network lantern-prod", "@lantern/shop lantern-dev", "@lantern/shop lantern-prod")

	scan(0, "--fail-on=none")
	p.wantAlerts()

	w.cloud.Update(unreachable("europe-west1"))
	scan(1, "--fail-on=none")
	p.wantAlerts("")
}

type prometheus struct {
	*world
	address string
}

// startPrometheus has it scrape a file of the working folder.
func (w *world) startPrometheus(file string) prometheus {
	exporter := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, _ *http.Request) {
		out.Header().Set("Content-Type", "application/openmetrics-text; version=1.0.0; charset=utf-8")
		_, _ = io.WriteString(out, w.read(file))
	}))
	w.Cleanup(exporter.Close)
	const config = `
global: {scrape_interval: 500ms, evaluation_interval: 500ms}
rule_files: [%q]
scrape_configs: [{job_name: driftscan, static_configs: [{targets: [%q]}]}]`
	rules := must(filepath.Abs("../examples/alert.yml"))
	w.write("prometheus.yml", fmt.Sprintf(config, rules, exporter.Listener.Addr()))
	host := fmt.Sprintf("127.0.0.1:%d", freePort())
	w.startServer("http://"+host, program("prometheus=2.34.0", "prometheus"),
		"--config.file="+w.path("prometheus.yml"), "--web.listen-address="+host)
	return prometheus{w, "http://" + host}
}

// wantAlerts waits until just these fire. Each is its owners and its project.
func (p prometheus) wantAlerts(want ...string) {
	p.Helper()
	p.eventually(fmt.Sprintf("the alerts are %q", want), func() bool {
		var got []string
		for _, alert := range p.query(`ALERTS{alertstate="firing"}`) {
			got = append(got, strings.TrimSpace(alert.At("metric.owners").Text()+" "+alert.At("metric.project").Text()))
		}
		slices.Sort(got)
		return slices.Equal(got, want) && len(p.query("up == 1")) == 1
	})
}

// query returns nothing while the server is starting.
func (p prometheus) query(expression string) []value.Value {
	response, err := http.Get(p.address + "/api/v1/query?query=" + url.QueryEscape(expression))
	check(err)
	defer response.Body.Close()
	answer, _ := value.Parse(must(io.ReadAll(response.Body)))
	return answer.At("data.result").Items()
}
