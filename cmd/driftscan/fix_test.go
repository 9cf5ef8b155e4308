//go:build unix

package main

import (
	"context"
	"io"
	"os"
	"syscall"
	"testing"

	"driftscan/internal/edit/fix"
)

func TestOnceFilesAreWrittenNoSignalEndsTheRun(t *testing.T) {
	t.Chdir(t.TempDir())

	if err := os.WriteFile("main.tf", []byte("old"), 0o644); err != nil {
		t.Fatal(err)
	}
	files := []fix.File{{Path: "main.tf", Before: []byte("old"), After: []byte("new")}}
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	a := &app{stdout: io.Discard, stderr: io.Discard}
	if err := a.writeToTheEnd(interrupted, files); err == nil || a.isPastInterrupting {
		t.Errorf("an earlier signal gave %v", err)
	}
	if err := a.writeToTheEnd(t.Context(), files); err != nil {
		t.Fatal(err)
	}
	for _, sent := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		if err := syscall.Kill(os.Getpid(), sent); err != nil { // one that is not caught ends the test
			t.Fatal(err)
		}
	}
	if err := a.run(interrupted, []string{"version"}); err != nil {
		t.Errorf("a later signal gave %v", err)
	}
}
