// Command schemadump writes the embedded schemas from the real provider: `make schemas`.
package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"

	"driftscan/internal/resource"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/toolchain"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: schemadump FOLDER")
	}
	for _, release := range schema.Embedded {
		if err := dump(release, filepath.Join(os.Args[1], release)); err != nil {
			log.Fatalf("provider %s: %v", release, err)
		}
	}
}

func dump(release, folder string) error {
	terraform, err := toolchain.NewTerraform("terraform", release)
	if err != nil {
		return err
	}
	printed, err := printedSchemas(terraform)
	if err != nil {
		return err
	}
	provider, err := startPlugin(terraform.Mirror, printed.Provider.Block)
	if err != nil {
		return err
	}
	defer provider.stop()
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return err
	}
	for _, t := range resource.Types() {
		block := printed.Resources[string(t)].Block
		root := &schema.Field{Name: string(t), Element: schema.Block, Fields: block.fields()}
		root.SetPaths()
		if err := (prober{provider, root, block.impliedType()}).learn(); err != nil {
			return fmt.Errorf("%s: %w", t, err)
		}
		var out bytes.Buffer
		if err := write(&out, root, 0); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, string(t)+".json"), append(out.Bytes(), '\n'), 0o600); err != nil {
			return err
		}
		log.Printf("%s %s", release, t)
	}
	return nil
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
