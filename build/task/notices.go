package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const noticesName = "THIRD-PARTY-NOTICES.txt"

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([-.]\w+)*$`)

// writeNotices gathers the licences of all that is compiled into one system's program, the page included.
func writeNotices(path, tags string, target ...string) error {
	texts, err := goLicences(tags, target)
	if err == nil {
		err = addPageLicences(texts)
	}
	if err != nil {
		return err
	}
	notices := []byte(appName + " contains the following software, under these terms.\n")
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		notices = fmt.Appendf(notices, "\n%s\n%s\n\n%s\n", strings.Repeat("=", 79), name, strings.TrimSpace(texts[name]))
	}
	return writeFile(path, notices)
}

func goLicences(tags string, target []string) (map[string]string, error) {
	var listed strings.Builder
	const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}\t{{$.Dir}}{{end}}{{end}}"
	if err := program("go", "list", "-deps", "-tags", tags, "-f", format, ".").with(target...).runTo(&listed); err != nil {
		return nil, err
	}
	root := program("go", "env", "GOROOT").answer()
	texts, seen := map[string]string{}, map[string]bool{}
	for line := range strings.Lines("The Go standard library\t" + root + "\t" + root + "\n" + listed.String()) {
		module, folders, _ := strings.Cut(strings.TrimSpace(line), "\t")
		top, folder, _ := strings.Cut(folders, "\t")
		// Code that a module has copied in keeps its licence in its own folder.
		for ; module != "" && strings.HasPrefix(folder, top) && !seen[folder]; folder = filepath.Dir(folder) {
			text, err := licencesIn(folder)
			if err != nil {
				return nil, err
			}
			texts[module], seen[folder] = text+texts[module], true
		}
		if module != "" && texts[module] == "" {
			return nil, fmt.Errorf("%s has no licence file, so it cannot be shipped", module)
		}
	}
	return texts, nil
}

func licencesIn(folder string) (string, error) {
	var all strings.Builder
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if licenceName.MatchString(entry.Name()) && !entry.IsDir() && filepath.Ext(entry.Name()) != ".go" {
			text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return "", err
			}
			fmt.Fprintf(&all, "%s\n\n", text)
		}
	}
	return all.String(), err
}

// addPageLicences reads Vite's list of the packages that are in the bundle.
func addPageLicences(texts map[string]string) error {
	var bundled []struct{ Name, Version, Identifier, Text string }
	data, err := os.ReadFile(filepath.Join(pageFolder, "dist", "licences.json"))
	if err == nil {
		err = json.Unmarshal(data, &bundled)
	}
	for _, each := range bundled {
		if each.Text == "" && each.Identifier == "" {
			return fmt.Errorf("%s names no licence, so it cannot be shipped", each.Name)
		}
		texts[each.Name+" "+each.Version] = cmp.Or(each.Text, "Its package has no licence file. It declares this licence: "+each.Identifier)
	}
	return err
}
