package checkpoint

import (
	"crypto/sha256"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"dsh-keeper/backend/internal/fsx"
)

const (
	gitName    = ".git"
	ignoreName = ".gitignore"
	// maxIgnoredBytes is the largest ignored file that is kept. The small ones, such as .env, exist nowhere else.
	maxIgnoredBytes = 1 << 20
)

// generated are the dependency and build folders that are left out where no .gitignore speaks.
var generated = strings.Fields(`node_modules bower_components .pnpm-store .venv venv __pycache__ .tox .mypy_cache .pytest_cache
	.ruff_cache target build dist out obj .next .nuxt .svelte-kit .turbo .parcel-cache .cache .gradle .dart_tool .terraform Pods`)

func isGit(name string) bool { return strings.EqualFold(name, gitName) }

// IsGenerated says that a folder with this name usually holds only what a tool can make again.
func IsGenerated(name string) bool { return slices.Contains(generated, name) }

// ignores are the rules that hold in one folder.
type ignores struct {
	patterns []pattern
	// folder is its path from the top of the rules, which may lie above the workspace, with a slash after each name.
	folder string
	// hasFile says that a .gitignore covers the folder.
	hasFile bool
}

// pattern is one line of the rules. It judges a single name, since an ignored folder is never entered.
type pattern struct {
	glob string
	// base is the length of the path of its file's folder.
	base                          int
	anchored, negated, onlyFolder bool
}

// braces are ordinary letters to git.
var braces = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)

func parsePattern(line string, base int) (_ pattern, valid bool) {
	p := pattern{base: base, glob: strings.TrimRight(line, " ")}
	if strings.HasSuffix(p.glob, `\`) {
		p.glob += " "
	}
	p.glob, p.negated = strings.CutPrefix(p.glob, "!")
	p.glob, p.onlyFolder = strings.CutSuffix(p.glob, "/")
	p.anchored, p.glob = strings.Contains(p.glob, "/"), braces.Replace(folded(strings.TrimPrefix(p.glob, "/")))
	// The library would match the folder itself.
	if strings.HasSuffix(p.glob, "/**") {
		p.glob += "/*"
	}
	return p, p.glob != "" && line[0] != '#' && doublestar.ValidatePattern(p.glob)
}

// folded ignores the letter case where git does by default.
func folded(name string) string {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return strings.ToLower(name)
	}
	return name
}

func (r ignores) in(name string) ignores {
	r.folder += folded(name) + "/"
	return r
}

// with adds the rules of a file, if there is one.
func (r ignores) with(path string) ignores {
	if fsx.StampOf(path).Size > maxIgnoredBytes {
		return r
	}
	text, err := fsx.ReadText(path)
	if err != nil {
		return r
	}
	r.patterns, r.hasFile = slices.Clip(r.patterns), r.hasFile || filepath.Base(path) == ignoreName
	for line := range strings.Lines(string(text)) {
		if p, valid := parsePattern(strings.TrimRight(line, "\r\n"), len(r.folder)); valid {
			r.patterns = append(r.patterns, p)
		}
	}
	return r
}

func (r ignores) match(name string, isFolder bool) bool {
	if isFolder && !r.hasFile && IsGenerated(name) {
		return true
	}
	path := r.folder + folded(name)
	for _, p := range slices.Backward(r.patterns) {
		start := len(r.folder)
		if p.anchored {
			start = p.base
		}
		if (isFolder || !p.onlyFolder) && doublestar.MatchUnvalidated(p.glob, path[start:]) {
			return !p.negated
		}
	}
	return false
}

// enclosing finds the repository that a workspace is a part of, with the rules that come from above. A repository that
// ignores the workspace, as one of a user's dotfiles does, is not its own.
func enclosing(root string) (top string, rules ignores) {
	var names []string
	for top = root; !fsx.Exists(filepath.Join(top, gitName)); top = filepath.Dir(top) {
		if top == filepath.Dir(top) {
			return "", rules
		}
		names = append(names, filepath.Base(top))
	}
	if top == root {
		return "", rules
	}
	at := top
	rules = rules.with(excludeFile(top))
	for _, name := range slices.Backward(names) {
		if rules = rules.with(filepath.Join(at, ignoreName)); rules.match(name, true) {
			return "", ignores{}
		}
		at, rules = filepath.Join(at, name), rules.in(name)
	}
	return top, rules
}

func excludeFile(top string) string {
	_, common := gitFolders(top)
	return filepath.Join(common, "info", "exclude")
}

func textOf(path ...string) string {
	text, _ := fsx.ReadFile(filepath.Join(path...))
	return strings.TrimSpace(string(text))
}

// gitFolders follows the pointers of a worktree or submodule to its own folder, and to the one with the branches.
func gitFolders(top string) (own, common string) {
	from := func(base, path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(base, path)
	}
	own = filepath.Join(top, gitName)
	if target, isPointer := strings.CutPrefix(textOf(own), "gitdir: "); isPointer {
		own = from(top, target)
	}
	return own, from(own, textOf(own, "commondir"))
}

// headOf sums up a repository's branch and commit.
func headOf(top string) Sum {
	own, common := gitFolders(top)
	head, commit := textOf(own, "HEAD"), ""
	if branch, onBranch := strings.CutPrefix(head, "ref: "); onBranch && filepath.IsLocal(branch) {
		if commit = textOf(common, branch); commit == "" {
			if packed, _, found := strings.Cut(textOf(common, "packed-refs")+"\n", " "+branch+"\n"); found {
				commit = packed[strings.LastIndex(packed, "\n")+1:]
			}
		}
	}
	return sha256.Sum256([]byte(head + "\n" + commit + "\n" + textOf(own, "reftable", "tables.list")))
}
