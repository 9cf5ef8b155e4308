// Command install puts a conda-forge package, such as actionlint=1.7.12, in the user's cache
// folder, and prints the folder that has its programs.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"driftscan/internal/testing/toolchain"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: install PACKAGE=VERSION")
	}
	prefix, err := toolchain.Install(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(filepath.Join(prefix, "bin"))
}
