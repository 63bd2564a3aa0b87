package bridge

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/lazy"
)

// pluginID is the id of our row. With a hash of the code it is the package's name, because Node loads a path only once.
const pluginID = "dsh-keeper-bridge"

const manifest = `{
  "name": %q,
  "version": "1.0.0",
  "private": true,
  "type": "module",
  "main": "index.js",
  "exports": { ".": "./index.js", "./client": "./client.js", "./package.json": "./package.json" },
  "dsh": { "client": { "platform": "web" } }
}
`

const pageScript = `window.__ModuleLoader__.load({ id: %[1]q, factory(require) {
'use strict'
%[2]s
return { apply: (ctx) => start(ctx, require, %[1]q) }
} })
`

var (
	//go:embed plugin/index.js plugin/host plugin/page
	source embed.FS

	moduleSyntax = lazy.Regexp(`(?m)^(import .* from '\./.*'\r?\n|export )`)
	// ownFolder matches our packages, and what an interrupted Install leaves of one.
	ownFolder = lazy.Regexp(`^` + pluginID + `-[0-9a-f]{12}(\.new|\.old)?$`)
)

// pluginPackage is the plugin as DSH loads it, with its files by their slashed paths.
type pluginPackage struct {
	name  string
	files map[string][]byte
}

var embedded = sync.OnceValue(func() pluginPackage { return assemble(pluginSources()) })

func pluginSources() map[string][]byte {
	files := map[string][]byte{}
	_ = fs.WalkDir(source, "plugin", func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			files[strings.TrimPrefix(path, "plugin/")], _ = source.ReadFile(path)
		}
		return nil
	})
	return files
}

// assemble names the package and joins the page's modules in one scope, because DSH serves a plugin one plain script.
func assemble(sources map[string][]byte) pluginPackage {
	files := map[string][]byte{}
	var page []byte
	hash := sha256.New()
	hash.Write([]byte(manifest + pageScript))
	for _, path := range slices.Sorted(maps.Keys(sources)) {
		_, _ = fmt.Fprintf(hash, "%s %d\n%s", path, len(sources[path]), sources[path])
		if strings.HasPrefix(path, "page/") {
			page = append(page, moduleSyntax().ReplaceAll(sources[path], nil)...)
		} else {
			files[path] = sources[path]
		}
	}
	name := fmt.Sprintf("%s-%x", pluginID, hash.Sum(nil)[:6])
	files["package.json"] = fmt.Appendf(nil, manifest, name)
	files["client.js"] = fmt.Appendf(nil, pageScript, name, page)
	return pluginPackage{name, files}
}

// modulesFolder is where Node looks for a package from every profile. DSH adds links to it, and removes nothing.
func modulesFolder(home layout.Home) string { return home.Join("profiles", "node_modules") }

func (p pluginPackage) folder(home layout.Home) string {
	return filepath.Join(modulesFolder(home), p.name)
}

func (p pluginPackage) isIntact(home layout.Home) bool {
	return len(p.missingFrom(p.folder(home))) == 0
}

// missingFrom names the files that are missing from a folder, or altered.
func (p pluginPackage) missingFrom(folder string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.files)), func(path string) bool {
		have, err := fsx.ReadFile(filepath.Join(folder, path))
		return err == nil && bytes.Equal(have, p.files[path])
	})
}

// write puts a new package in place by a rename, so that a starting DSH finds all of it or none. One that is there is
// repaired file by file: DSH may start from it as it is, and does not start without it.
func (p pluginPackage) write(home layout.Home) error {
	folder := p.folder(home)
	if fsx.Exists(folder) && !fsx.IsLink(folder) {
		return p.fill(home.Writer, folder)
	}
	staged := folder + ".new"
	err := home.Writer.RemoveAll(staged)
	if err == nil {
		err = p.fill(home.Writer, staged)
	}
	if err == nil {
		err = home.Writer.Remove(folder)
	}
	if err != nil {
		return err
	}
	return home.Writer.Move(staged, folder)
}

func (p pluginPackage) fill(writer fsx.Writer, folder string) error {
	for _, name := range p.missingFrom(folder) {
		path := filepath.Join(folder, name)
		if err := fsx.Confine(folder, path); err != nil {
			return err
		}
		_ = writer.Sweep(filepath.Dir(path))
		if err := writer.WriteFile(path, p.files[name]); err != nil {
			return err
		}
	}
	return nil
}

// removePackages removes all of ours but the one named keep.
func removePackages(home layout.Home, keep string) error {
	// An earlier try may have left half a patch file.
	_ = home.Writer.Sweep(home.Dir)
	entries, _ := os.ReadDir(modulesFolder(home))
	for _, entry := range entries {
		if name := entry.Name(); name != keep && ownFolder().MatchString(name) {
			if err := home.Writer.RemoveAll(filepath.Join(modulesFolder(home), name)); err != nil {
				return err
			}
		}
	}
	return nil
}
