package main

import (
	"errors"
	"os/exec"
	"path/filepath"
)

const bridgeFolder = "backend/internal/bridge"

// needPageTools is for the bridge, which has no packages of its own and borrows the page's.
func needPageTools() error { return inOrder(needNodeForPage, installPagePackages) }

func pageTool(script string, args ...string) command {
	path := filepath.Join(checkout, pageFolder, "node_modules", filepath.FromSlash(script))
	return program(append([]string{"node", path}, args...)...)
}

// lintScripts lints the page or the bridge. No rule looks beyond its own file, so only changed files are read again.
func lintScripts(folder string) func() error {
	return func() error {
		cache, err := lintCache()
		if err != nil {
			return err
		}
		run := func(name, script string, args ...string) error {
			place := filepath.Join(cache, filepath.Base(folder)+"."+name)
			return pageTool(script, append(args, "--cache", "--cache-strategy", "content", "--cache-location", place, ".")...).
				in(folder).shownAs(name).run()
		}
		return errors.Join(run("eslint", "eslint/bin/eslint.js"), run("prettier", "prettier/bin/prettier.cjs", "--check"))
	}
}

func checkTypes(folder string) func() error {
	return func() error {
		cache, err := lintCache()
		if err != nil {
			return err
		}
		place := filepath.Join(cache, filepath.Base(folder)+".tsbuildinfo")
		return pageTool("typescript/bin/tsc", "--incremental", "--tsBuildInfoFile", place).in(folder).shownAs("tsc").run()
	}
}

// browserEnvironment names the browser in which the Go tests open DSH's page. Without one, they skip.
func browserEnvironment() []string {
	for _, name := range chromiumNames {
		if path, err := exec.LookPath(name); err == nil {
			return []string{"KEEPER_TEST_BROWSER=" + path}
		}
	}
	return nil
}
