//go:build unix

package textio

import (
	"io/fs"
	"os"
	"syscall"
)

// standIn gives a copy the owner of its original, and reports whether it can then take the original's place.
func standIn(copyPath string, original fs.FileInfo) bool {
	stat, hasStat := original.Sys().(*syscall.Stat_t)
	return hasStat && stat.Nlink == 1 && os.Chown(copyPath, int(stat.Uid), int(stat.Gid)) == nil
}
