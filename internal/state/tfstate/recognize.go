package tfstate

import (
	"bytes"
	"errors"
	"fmt"

	"driftscan/internal/base/value"
)

// recognizeStart names the files that are not JSON objects.
func recognizeStart(start []byte, whole bool) error {
	start = bytes.TrimSpace(start)
	has := func(text string) bool { return bytes.Contains(start, []byte(text)) }
	switch {
	case len(start) == 0 && whole:
		return ErrEmpty
	case len(start) == 0 || start[0] == '{':
		return nil
	case bytes.HasPrefix(start, []byte("PK\x03\x04")):
		return errors.New("it is a saved plan or another zip archive, not a state: " + pullAdvice)
	case bytes.HasPrefix(start, []byte("\x1f\x8b")):
		return errors.New("it is compressed: unpack it with `gunzip`")
	case start[0] == '<':
		return errors.New("it is a web page or XML, such as a sign-in or error page, not a state: " + pullAdvice)
	case has("::debug::") || has("[command]"):
		return errors.New("it holds the log of setup-terraform's wrapper: " +
			"set `terraform_wrapper: false`, then " + pullAdvice)
	case has(`resource "`) || has(`module "`) || has(`provider "`) || has(`variable "`) || has("terraform {"):
		return errors.New("it is Terraform code or a plain `terraform show`, not a state: " + pullAdvice)
	default:
		return errors.New("it is not a JSON object, so not a state: " + pullAdvice)
	}
}

// recognizeKeys names the JSON objects that are not states that we can read.
func (p *parser) recognizeKeys(whole bool) error {
	version := p.version.Text()
	switch {
	case p.seen["encrypted_data"] || p.seen["encryption_version"]:
		return errors.New("it is encrypted by OpenTofu: decrypt it with `tofu state pull | driftscan report --state -`")
	case p.seen["planned_values"] || p.seen["resource_changes"]:
		return errors.New("it is a plan, not a state: " + pullAdvice)
	case p.seen["driftscan_snapshot"] || p.seen["asset_type"]:
		return errors.New("it is a snapshot or an asset export, not a state: give it to --snapshot, and " + pullAdvice)
	case p.version.Kind() == value.Number && version != "3" && version != "4":
		return fmt.Errorf("it has state format %s, and driftscan reads 3 and 4: "+
			"upgrade driftscan, or give it the output of `terraform show -json`", version)
	case !whole:
		return nil
	case p.seen["backend"] && len(p.state.Instances)+len(p.state.Unsupported) == 0:
		return ErrBackendPointer
	case p.isStateFile(), p.isShownState():
		return nil
	default:
		return errors.New("it is JSON, but not a Terraform state: " + pullAdvice)
	}
}

// isStateFile reports whether the keys are those of a state as Terraform stores it.
func (p *parser) isStateFile() bool {
	version := p.version.Text()
	fitsVersion4 := version == "4" && !p.seen["modules"]
	fitsVersion3 := version == "3" && !p.seen["resources"]
	fitsItsFormat := fitsVersion4 || fitsVersion3
	hasMoreThanAVersion := p.seen["lineage"] || p.seen["serial"] || p.seen["resources"] || p.seen["modules"]
	return p.version.Kind() == value.Number && fitsItsFormat && hasMoreThanAVersion
}

// isShownState reports whether the keys are those that `terraform show -json` prints. An empty state has no values.
func (p *parser) isShownState() bool {
	isReportOrSchema := p.seen["summary"] || p.seen["provider_schemas"]
	hasValuesOrNothing := p.seen["values"] || !p.seen["other"]
	return p.seen["format_version"] && !isReportOrSchema && hasValuesOrNothing
}
