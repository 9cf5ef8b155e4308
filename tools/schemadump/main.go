// Command schemadump writes the embedded schemas from the real provider: `make schemas`.
//
//	schemadump [-release 7.33.0] FOLDER [TYPE...]
//
// With no TYPE, it writes the catalog's types and those that the folder already has.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"driftscan/internal/catalog"
	"driftscan/internal/services"
	"driftscan/internal/terraform/plugin"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/toolchain"
)

func main() {
	only := flag.String("release", "", "write only this release of the provider")
	flag.Parse()
	if flag.NArg() == 0 || *only != "" && !slices.Contains(schema.Embedded, *only) {
		log.Fatalf("usage: schemadump [-release %s] FOLDER [TYPE...]", strings.Join(schema.Embedded, "|"))
	}
	folder, types := flag.Arg(0), flag.Args()[1:]
	if len(types) == 0 {
		types = defaultTypes(folder)
	}
	for _, release := range schema.Embedded {
		if *only != "" && release != *only {
			continue
		}
		if err := dumpRelease(release, filepath.Join(folder, release), types); err != nil {
			log.Fatalf("provider %s: %v", release, err)
		}
	}
}

func defaultTypes(folder string) []string {
	types := catalog.NamesOf(services.All().Types())
	files, _ := os.ReadDir(filepath.Join(folder, schema.Embedded[0])) // a new folder has none
	for _, file := range files {
		types = append(types, strings.TrimSuffix(file.Name(), ".json"))
	}
	slices.Sort(types)
	return slices.Compact(types)
}

func dumpRelease(release, folder string, types []string) error {
	terraform, err := toolchain.NewTerraform("terraform", release)
	if err != nil {
		return err
	}
	deadEnd := httptest.NewServer(http.NotFoundHandler())
	defer deadEnd.Close()
	provider, err := startProvider(terraform.Mirror, release, deadEnd)
	if err != nil {
		return err
	}
	defer provider.Close()
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return err
	}
	for _, name := range types {
		typeSchema, err := provider.Schema(name)
		if errors.Is(err, plugin.ErrNoSuchType) && release != schema.Embedded[0] {
			log.Printf("%s lacks %s", release, name)
			continue
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		root := typeSchema.Fields()
		if err := probe(typeProvider{provider, typeSchema}, root); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if err := writeFile(filepath.Join(folder, name+".json"), root); err != nil {
			return err
		}
		log.Printf("%s %s", release, name)
	}
	return nil
}

func writeFile(path string, root *schema.Field) error {
	var out bytes.Buffer
	if err := write(&out, root, 0); err != nil {
		return err
	}
	out.WriteString("\n")
	return os.WriteFile(path, out.Bytes(), 0o600)
}

// write puts one field on each line, so that a new release makes a readable diff.
func write(out *bytes.Buffer, field *schema.Field, depth int) error {
	head := *field
	head.Fields = nil
	line, err := json.Marshal(head)
	if err != nil {
		return err
	}
	out.WriteString(strings.Repeat("\t", depth))
	out.Write(line[:len(line)-1])
	separator := `,"fields":[`
	for _, child := range field.Fields {
		out.WriteString(separator + "\n")
		separator = ","
		if err := write(out, child, depth+1); err != nil {
			return err
		}
	}
	if len(field.Fields) > 0 {
		out.WriteString("]")
	}
	out.WriteString("}")
	return nil
}
