// Command schemadump writes the embedded schemas from the real provider: `make schemas`.
//
//	schemadump [-release VERSION [-provider PATH]] FOLDER [TYPE...]
//
// With no TYPE, it writes the catalog's types and those that the folder already has. It installs the releases
// that it can. Any other takes -provider: the program, or a folder such as .terraform/providers.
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

	"driftscan/internal/live/plugin"
	"driftscan/internal/testing/toolchain"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
	"driftscan/internal/types/services"
)

var errUsage = errors.New("usage: schemadump [-release VERSION [-provider PATH]] FOLDER [TYPE...]")

func main() {
	only := flag.String("release", "", "write only this release of the provider")
	path := flag.String("provider", "", "that release's program, or a folder that has it (default: install it)")
	flag.Parse()
	releases, err := chosenReleases(*only, *path)
	if err != nil || flag.NArg() == 0 {
		log.Fatal(errors.Join(err, errUsage))
	}
	folder, types := flag.Arg(0), flag.Args()[1:]
	if len(types) == 0 {
		types = defaultTypes(folder)
	}
	for _, release := range releases {
		if err := dumpRelease(release, *path, filepath.Join(folder, release), types); err != nil {
			log.Fatalf("provider %s: %v", release, err)
		}
	}
}

func chosenReleases(only, path string) ([]string, error) {
	switch {
	case only == "" && path != "":
		return nil, errors.New("-provider needs -release, to say which release it is")
	case only == "":
		log.Printf("leaving %s as it is: it takes -release and -provider", schema.Latest)
		return schema.Embedded[1:], nil
	case !slices.Contains(schema.Embedded, only):
		return nil, fmt.Errorf("%s is none of %s: set schema.Latest to it first", only, schema.Embedded)
	default:
		return []string{only}, nil
	}
}

func defaultTypes(folder string) []string {
	types := catalog.NamesOf(services.All().Types())
	files, _ := os.ReadDir(filepath.Join(folder, schema.Releases[0])) // a new folder has none
	for _, file := range files {
		types = append(types, strings.TrimSuffix(file.Name(), ".json"))
	}
	slices.Sort(types)
	return slices.Compact(types)
}

func dumpRelease(release, path, folder string, types []string) error {
	if path == "" {
		terraform, err := toolchain.NewTerraform("terraform", release)
		if err != nil {
			return err
		}
		path = terraform.Mirror
	}
	deadEnd := httptest.NewServer(http.NotFoundHandler())
	defer deadEnd.Close()
	provider, err := startProvider(path, release, deadEnd)
	if err != nil {
		return err
	}
	defer provider.Close()
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return err
	}
	for _, name := range types {
		typeSchema, err := provider.Schema(name)
		if errors.Is(err, plugin.ErrNoSuchType) && release != schema.Latest {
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
