//go:build !linux

package plugin

import "os/exec"

// tieToParent does nothing here: only the command's context ends the program.
func tieToParent(*exec.Cmd) {}
