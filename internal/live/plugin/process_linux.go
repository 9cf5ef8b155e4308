package plugin

import (
	"os/exec"
	"syscall"
)

// tieToParent has the kernel end the program even if driftscan is killed. Ending it ends its children too.
func tieToParent(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
