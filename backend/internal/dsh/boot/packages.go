package boot

import (
	_ "embed"
	"io/fs"
	"iter"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/config"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/lazy"
)

const (
	modulesName = "node_modules"
	dshScope    = "@deepseek-ai/"
	dshPackage  = dshScope + "dsh"
)

// broughtList names the packages that DSH 0.1 links into every home. It stands in where a home does not lead to DSH.
//
//go:embed brought.txt
var broughtList string

var (
	brought = strings.Fields(broughtList)
	// packageName has the package and the path inside it.
	packageName = lazy.Regexp(`^((?:@[\w.~-]+/)?[\w~-][\w.~-]*)(/.*)?$`)
)

// packagesIn gives the names in a node_modules folder, each with its entry.
func packagesIn(modules string) iter.Seq2[string, fs.DirEntry] {
	return func(yield func(string, fs.DirEntry) bool) {
		entries, _ := os.ReadDir(modules)
		for _, entry := range entries {
			scope, inner := "", []fs.DirEntry{entry}
			if strings.HasPrefix(entry.Name(), "@") {
				scope = entry.Name() + "/"
				inner, _ = os.ReadDir(filepath.Join(modules, entry.Name()))
			}
			for _, one := range inner {
				if !yield(scope+one.Name(), one) {
					return
				}
			}
		}
	}
}

// manifestIn gives nothing for a package.json that is missing or broken. Node reads past a byte order mark.
func (p *pass) manifestIn(dir string) gjson.Result {
	data, _ := p.Cache.Read(filepath.Join(dir, config.ManifestName))
	if text, _ := config.Decode(data); fsx.IsJSON([]byte(text)) {
		return gjson.Parse(text)
	}
	return gjson.Result{}
}

// lookUp finds a package as Node does, in each node_modules from a folder upwards.
func lookUp(from, name string) string {
	for dir := from; dir != ""; dir = filepath.Dir(dir) {
		found := filepath.Join(dir, modulesName, name)
		if info, err := os.Stat(found); err == nil && info.IsDir() {
			return fsx.Resolve(found)
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return ""
}

// isBrought says whether DSH may provide a package to code in this folder, although it is not found from there now.
func (p *pass) isBrought(from, name string) bool {
	// DSH 0.1 provides them through links that only code below the profiles' folder sees.
	if !p.later && !isBelow(fsx.Resolve(p.Home.Join("profiles")), fsx.Resolve(from)) {
		return false
	}
	if p.installation != "" {
		return lookUp(p.installation, name) != ""
	}
	return strings.HasPrefix(name, dshScope) || slices.Contains(brought, name) || fsx.IsLink(filepath.Join(p.shared(), name))
}

func isBelow(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

func isRelative(name string) bool {
	return strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../")
}

// fileOf gives the file that a path or a file URL names, or "" for anything else.
func fileOf(name, base string) string {
	if address, err := url.Parse(name); err == nil && address.Scheme == "file" && address.Host == "" {
		if name = address.Path; filepath.VolumeName(strings.TrimPrefix(name, "/")) != "" {
			name = name[1:]
		}
	}
	switch {
	case isRelative(name):
		// Node takes it for a URL, and a later DSH for a path.
		if address, err := url.Parse(name); err == nil && isGone(filepath.Join(base, name)) {
			name = address.Path
		}
		return filepath.Join(base, name)
	case filepath.IsAbs(name) || strings.HasPrefix(name, "/"):
		return name
	}
	return ""
}

// isGone is false for a file that Keeper may not look at.
func isGone(path string) bool {
	_, err := os.Stat(path)
	return err != nil && !os.IsPermission(err)
}

// entryOf gives the file that importing a package loads, or "" where only Node can tell.
func entryOf(dir string, manifest gjson.Result, subpath string) string {
	exports := manifest.Get("exports")
	if exports.Type != gjson.Null {
		if target, listed := exports.Map()["."+subpath]; listed {
			exports = target
		} else if subpath != "" {
			return ""
		}
		if target := targetOf(exports, "node", "import", "default"); target != "" {
			return filepath.Join(dir, target)
		}
		return ""
	}
	if subpath != "" {
		return filepath.Join(dir, subpath)
	}
	main := manifest.Get("main").Str
	for _, name := range []string{main, main + ".js", main + ".json", main + ".node", main + "/index.js", "index.js", "index.json", "index.node"} {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && !info.IsDir() {
			return filepath.Join(dir, name)
		}
	}
	if main == "" {
		main = "index.js"
	}
	return filepath.Join(dir, main)
}

// targetOf follows the first condition that holds.
func targetOf(exports gjson.Result, conditions ...string) (target string) {
	if !exports.IsObject() {
		return exports.Str
	}
	exports.ForEach(func(condition, value gjson.Result) bool {
		if slices.Contains(conditions, condition.Str) {
			target = targetOf(value, conditions...)
		}
		return target == ""
	})
	return target
}

// checkCopies finds what a copy of the home has made of DSH's links. DSH 0.1 does not replace a real folder.
func (p *pass) checkCopies() {
	var copies []string
	for name, entry := range packagesIn(p.shared()) {
		if !fsx.IsLinkMode(entry.Type()) && slices.Contains(brought, name) && (p.installation == "" || lookUp(p.installation, name) != "") {
			copies = append(copies, filepath.Join(p.shared(), name))
		}
	}
	if len(copies) > 0 {
		p.report(p.shared(), 0, "packages-copied", "packages-copied-repair", "count", strconv.Itoa(len(copies))).Folders = copies
	}
}

// checkFeedback judges the one store of DSH 0.1's besides the registry and the cache.
func (p *pass) checkFeedback() {
	f := p.openToCheck(filepath.Join(p.Home.Storages(), "message_feedback.json"))
	if f == nil || fsx.IsTooDeep([]byte(f.text)) {
		return
	}
	p.checkEncoding(f)
	if at := jsonError(f.text); at >= 0 || gjson.Get(f.text, "unit.name").Str != "message_feedback" || gjson.Get(f.text, "tables").Type != gjson.JSON {
		f.gone = true
		p.report(f.path, lineAt(f.text, max(at, 0)), "feedback-broken", "feedback-broken-repair").lose("feedback-loses")
	}
}
