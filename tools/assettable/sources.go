package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"driftscan/internal/base/value"
)

var placeholder = regexp.MustCompile(`\{\{.*?\}\}`)

// assetType has the forms of the names that its assets have in a project, with * for each placeholder.
type assetType struct {
	name  string
	forms []string
}

// readFormats leaves out Kubernetes' objects.
func readFormats(path string) ([]assetType, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var assets []assetType
	for line := range strings.Lines(string(content)) {
		entry, err := value.Parse([]byte(line))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		asset := assetType{name: entry.Get("resourceType").Text()}
		for _, format := range entry.Get("nameFormats").Texts() {
			_, form, _ := strings.Cut(strings.TrimPrefix(placeholder.ReplaceAllString(format, "*"), "//"), "/")
			if strings.HasPrefix(form, "projects/*/") && !slices.Contains(asset.forms, form) {
				asset.forms = append(asset.forms, form)
			}
		}
		if strings.Contains(asset.name, ".googleapis.com/") {
			assets = append(assets, asset)
		}
	}
	return assets, nil
}

// providerType is what the provider's source and documents say of a resource type.
type providerType struct {
	name, assetType string
	// importIDs have * for each placeholder.
	importIDs []string
	hasGrants bool
}

func readProvider(folder string) ([]providerType, error) {
	paths, _ := filepath.Glob(filepath.Join(folder, "google", "services", "*", "*_meta.yaml")) // the pattern is valid
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s has no google/services/*/*_meta.yaml", folder)
	}
	var types []providerType
	for _, path := range paths {
		var meta struct {
			Resource string `yaml:"resource"`
			Service  string `yaml:"api_service_name"`
			Kind     string `yaml:"api_resource_type_kind"`
		}
		content, err := os.ReadFile(path)
		if err == nil {
			err = yaml.Unmarshal(content, &meta)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		types = append(types, providerType{
			name:      meta.Resource,
			assetType: meta.Service + "/" + meta.Kind,
			importIDs: importIDsIn(pageOf(folder, meta.Resource)),
			hasGrants: strings.Contains(pageOf(folder, meta.Resource+"_iam"), meta.Resource+"_iam_member"),
		})
	}
	return types, nil
}

// pageOf returns a type's page of the provider's manual, or "".
func pageOf(folder, typeName string) string {
	for _, stem := range []string{strings.TrimPrefix(typeName, "google_"), typeName} {
		if page, err := os.ReadFile(filepath.Join(folder, "website", "docs", "r", stem+".html.markdown")); err == nil {
			return string(page)
		}
	}
	return ""
}

var listedID = regexp.MustCompile("(?m)^[*-] `(.*?)`")

func importIDsIn(page string) []string {
	_, section, _ := strings.Cut(page, "\n## Import")
	var ids []string
	for _, match := range listedID.FindAllStringSubmatch(section, -1) {
		ids = append(ids, placeholder.ReplaceAllString(match[1], "*"))
	}
	return ids
}

// imports reports whether the type's documents take a name of this form for an import id.
func (t providerType) imports(assetType, form string) bool {
	service, _, _ := strings.Cut(assetType, "/")
	if !strings.HasPrefix(t.assetType, service+"/") {
		return false
	}
	segments := strings.Split(form, "/")
	return slices.ContainsFunc(t.importIDs, func(id string) bool {
		wanted := strings.Split(id, "/")
		// In "*/cryptoKeys/*", the first placeholder is the whole name of a parent.
		startsWithParent := wanted[0] == "*" && len(wanted) > 2 && wanted[1] != "*" && t.assetType == assetType
		if startsWithParent && len(segments) > len(wanted) {
			return slices.EqualFunc(wanted[1:], segments[len(segments)-len(wanted)+1:], fits)
		}
		return wanted[0] == "projects" && slices.EqualFunc(wanted, segments, fits)
	})
}

// fits lets an import id spell out what is a placeholder in a name, such as the location "global".
func fits(inID, inName string) bool { return inID == inName || inName == "*" }
