package main

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
)

// goPackage has fields of `go list -json`.
type goPackage struct {
	ImportPath, Dir                                      string
	Deps, GoFiles, EmbedFiles, TestGoFiles, XTestGoFiles []string
}

func listPackages(env []string, args ...string) (packages []goPackage, _ error) {
	var listed strings.Builder
	list := []string{"go", "list", "-json=ImportPath,Dir,Deps,GoFiles,EmbedFiles,TestGoFiles,XTestGoFiles"}
	if err := program(append(list, args...)...).with(env...).shownAs("go list").runTo(&listed); err != nil {
		return nil, err
	}
	for decoder := json.NewDecoder(strings.NewReader(listed.String())); decoder.More(); {
		var found goPackage
		if err := decoder.Decode(&found); err != nil {
			return nil, err
		}
		packages = append(packages, found)
	}
	return packages, nil
}

// sourcesOf gives the checkout's files that a program is built from, and for a package's tests also their testdata.
// The packages are those of `go list -test -deps`, which names the tests' program by the package and ".test".
func sourcesOf(packages []goPackage, importPath string) (paths []string) {
	root := packages[slices.IndexFunc(packages, func(p goPackage) bool { return p.ImportPath == importPath })]
	for _, p := range packages {
		folder, err := filepath.Rel(checkout, p.Dir)
		if err != nil || !filepath.IsLocal(folder) || p.ImportPath != importPath && !slices.Contains(root.Deps, p.ImportPath) {
			continue
		}
		names := slices.Concat(p.GoFiles, p.EmbedFiles)
		if strings.HasSuffix(p.ImportPath, ".test") {
			// Its own source is generated.
			if names = nil; exists(filepath.Join(p.Dir, "testdata")) {
				names = []string{"testdata"}
			}
		}
		for _, name := range names {
			paths = append(paths, filepath.ToSlash(filepath.Join(folder, name)))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
