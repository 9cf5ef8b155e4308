//go:build linux

package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// Linux starts a child's peak memory at its parent's, and this process holds the whole fake cloud.
// So a fresh, small copy of it starts each measured command.
const measureFlag = "-measure"

type measurement struct {
	took, processor time.Duration
	peakKiB         int64
}

func measure(folder string, env []string, program string, args []string) measurement {
	command := exec.Command(must(os.Executable()), append([]string{measureFlag, program}, args...)...)
	command.Dir, command.Env, command.Stderr = folder, env, os.Stderr
	var m measurement
	must(fmt.Sscan(string(must(command.Output())), &m.took, &m.processor, &m.peakKiB))
	return m
}

// measureChild fails unless the command exits 0, which for a report means that all is in sync.
func measureChild(args []string) {
	command := exec.Command(args[0], args[1:]...)
	var said strings.Builder
	command.Stderr = &said
	started := time.Now()
	if err := command.Run(); err != nil {
		log.Panic(said.String(), err)
	}
	took, ended := time.Since(started), command.ProcessState
	processor := ended.UserTime() + ended.SystemTime()
	fmt.Println(took.Nanoseconds(), processor.Nanoseconds(), ended.SysUsage().(*syscall.Rusage).Maxrss)
}
