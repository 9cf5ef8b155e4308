//go:build e2e

package e2e

import (
	"net"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"time"

	"driftscan/internal/testing/toolchain"
)

func freePort() int {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

// startServer runs a program until the test ends, and waits until it answers at address.
func (w *world) startServer(address, program string, args ...string) {
	command := exec.Command(program, args...)
	command.Dir, command.Env = w.TempDir(), slices.Concat(toolchain.CleanEnv(), w.env)
	check(command.Start())
	w.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	w.eventually(program+" answers", func() bool { return send(http.MethodGet, address, "") > 0 })
}

func (w *world) eventually(what string, done func() bool) {
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.Fatalf("gave up waiting until %s", what)
		}
	}
}

// send returns the answer's status, or 0.
func send(method, address, body string) int {
	response, err := http.DefaultClient.Do(must(http.NewRequest(method, address, strings.NewReader(body))))
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}
