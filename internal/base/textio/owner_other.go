//go:build !unix

package textio

import "io/fs"

// standIn reports that no copy can take an original's place, since its owner and its links are not known here.
func standIn(string, fs.FileInfo) bool { return false }
