package boot

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"dsh-keeper/backend/internal/fsx"
)

// A plugin's code is followed this far. Only starting DSH tells of the rest.
const (
	maxModules     = 200
	maxModuleBytes = 4 << 20
)

var builtIn = strings.Fields(`assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns
	domain events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl stream
	string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads zlib`)

// trouble is why a plugin cannot load: a sentence's code and its values.
type trouble struct {
	code   string
	values []string
}

func troubleOf(code string, values ...string) *trouble { return &trouble{code: code, values: values} }

// dependency is a module that another one loads before any of its own code can catch a failure.
type dependency struct {
	name     string
	required bool
}

// dependenciesOf gives nothing for code that the parser does not know, which Node may.
func dependenciesOf(code []byte) (all []dependency) {
	tree, err := js.Parse(parse.NewInputBytes(code), js.Options{})
	if err != nil {
		return nil
	}
	add := func(quoted []byte, required bool) {
		if len(quoted) > 2 {
			all = append(all, dependency{string(quoted[1 : len(quoted)-1]), required})
		}
	}
	for _, statement := range tree.List {
		switch statement := statement.(type) {
		case *js.ImportStmt:
			add(statement.Module, false)
		case *js.ExportStmt:
			add(statement.Module, false)
		case *js.ExprStmt:
			add(requiredBy(statement.Value), true)
		case *js.VarDecl:
			for _, binding := range statement.List {
				add(requiredBy(binding.Default), true)
			}
		}
	}
	return all
}

// requiredBy gives the argument of a call to Node's own require.
func requiredBy(expression js.IExpr) []byte {
	if call, ok := expression.(*js.CallExpr); ok && len(call.Args.List) == 1 {
		callee, isName := call.X.(*js.Var)
		name, isLiteral := call.Args.List[0].Value.(*js.LiteralExpr)
		if isName && isLiteral && string(callee.Data) == "require" && callee.Decl == js.NoDecl && name.TokenType == js.StringToken {
			return name.Data
		}
	}
	return nil
}

// judgePlugin gives nil unless the module that a row names certainly fails to load.
func (p *pass) judgePlugin(name, profileDir, relativeTo string) *trouble {
	if name == "" {
		return troubleOf("plugin-nameless")
	}
	if path := fileOf(name, relativeTo); path != "" {
		if isGone(path) {
			return troubleOf("plugin-gone")
		}
		return p.judgeImports(fsx.Resolve(path))
	}
	parts := packageName().FindStringSubmatch(name)
	if parts == nil || slices.Contains(builtIn, parts[1]) {
		return nil
	}
	dir := lookUp(profileDir, parts[1])
	switch {
	case dir == "" && p.isBrought(profileDir, parts[1]), dir != "" && strings.HasPrefix(name, dshScope) && !isBelow(fsx.Resolve(profileDir), dir):
		return nil
	case dir == "":
		return troubleOf("plugin-gone")
	}
	manifest := p.manifestIn(dir)
	entry := entryOf(dir, manifest, parts[2])
	if entry == "" {
		return nil
	} else if isGone(entry) {
		return troubleOf("plugin-lacks-file", "file", entry)
	}
	if found := p.judgeImports(entry); found != nil {
		return found
	}
	// DSH reads the part for its page as it starts, too.
	client := targetOf(manifest.Get("exports").Map()["./client"], "default")
	if isMain(filepath.Base(profileDir)) && parts[2] == "" && manifest.Get("dsh.client.platform").Str == "web" && client != "" &&
		manifest.Get("exports").Map()["./package.json"].Exists() && isGone(filepath.Join(dir, client)) {
		return troubleOf("plugin-lacks-file", "file", filepath.Join(dir, client))
	}
	return nil
}

// judgeImports follows a plugin's own files, and looks for each package that they name.
func (p *pass) judgeImports(entry string) *trouble {
	modules := []string{entry}
	for i := 0; i < len(modules) && i < maxModules; i++ {
		path, dir := modules[i], filepath.Dir(modules[i])
		if !slices.Contains([]string{".js", ".mjs", ".cjs"}, filepath.Ext(path)) || fsx.StampOf(path).Size > maxModuleBytes {
			continue
		}
		dependencies, _ := through(&p.Cache.imports, path, dependenciesOf)
		for _, needed := range dependencies {
			parts := packageName().FindStringSubmatch(needed.name)
			switch target := fileOf(needed.name, dir); {
			case target != "" && isGone(target) && !needed.required:
				return troubleOf("plugin-lacks-file", "file", target)
			case target != "" && !slices.Contains(modules, target):
				modules = append(modules, target)
			case parts == nil || slices.Contains(builtIn, parts[1]) || lookUp(dir, parts[1]) != "" || p.isBrought(dir, parts[1]):
			case p.mustBeInstalled(dir, parts[1]):
				return troubleOf("plugin-lacks-package", "package", parts[1])
			}
		}
	}
	return nil
}

// mustBeInstalled is false where code names its own package. What a later DSH brings is not known, so there it is true
// only for what that package asks to have installed.
func (p *pass) mustBeInstalled(dir, name string) bool {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if manifest := p.manifestIn(dir); manifest.Exists() {
			return manifest.Get("name").Str != name && (!p.later || manifest.Get("dependencies").Map()[name].Exists())
		}
	}
	return !p.later
}
