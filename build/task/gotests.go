package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// lessCollecting spares a short-lived Go program most of its garbage collection, at some cost in memory.
var lessCollecting = []string{"GOGC=400", "GOMEMLIMIT=3GiB"}

// testGo runs each test once. The race detector makes a test several times slower, so it takes only the concurrent ones.
func testGo(args []string) error {
	if err := inOrder(func() error { return needPackages(goTestPackages) }, needCompiler, needPageTools); err != nil {
		return err
	}
	env, err := dshEnvironment()
	if err != nil {
		return err
	}
	// Go's test cache cannot see the files that Node reads, hence -count.
	test := func(args ...string) command {
		return program(append([]string{"go", "test", "-vet=off", "-count=1", "-timeout=1h"}, args...)...).
			with(slices.Concat(env, browserEnvironment(), inMemory(), lessCollecting, []string{"GORACE=atexit_sleep_ms=0"})...)
	}
	if len(args) > 0 {
		return test(append([]string{"-race"}, args...)...).run()
	}
	packages, err := listTests()
	if err != nil {
		return err
	}
	var concurrent, raced, plain []string
	for _, p := range packages {
		concurrent = append(concurrent, p.concurrent...)
	}
	// Two packages may have a test of the same name, so the name alone decides.
	isConcurrent := func(name string) bool { return slices.Contains(concurrent, name) }
	for _, p := range packages {
		if slices.ContainsFunc(p.tests, isConcurrent) {
			raced = append(raced, p.path)
		}
		if slices.ContainsFunc(p.tests, func(name string) bool { return !isConcurrent(name) }) {
			plain = append(plain, p.path)
		}
	}
	names := "^(" + strings.Join(concurrent, "|") + ")$"
	// The concurrent tests wait most, so they come first. The end has only the largest package, and a test more than there
	// are cores fills its pauses.
	parallel := fmt.Sprint("-parallel=", runtime.GOMAXPROCS(0)+1)
	return errors.Join(
		test(append([]string{"-race", "-run", names}, raced...)...).shownAs("go test -race, the concurrent tests").run(),
		test(append([]string{parallel, "-skip", names}, plain...)...).shownAs("go test, without the concurrent tests").run(),
	)
}

type testedPackage struct {
	path              string
	tests, concurrent []string
}

// listTests puts the package with the most tests first, so that the others run beside it.
func listTests() (packages []testedPackage, _ error) {
	listed, err := listPackages(nil, "./...")
	if err != nil {
		return nil, err
	}
	for _, found := range listed {
		files := map[string]*ast.File{}
		for _, name := range append(found.TestGoFiles, found.XTestGoFiles...) {
			file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(found.Dir, name), nil, parser.SkipObjectResolution)
			if err != nil {
				return nil, fmt.Errorf("cannot list the tests: %w", err)
			}
			files[found.ImportPath+"/"+name] = file
		}
		tests, concurrent := sortTests(files)
		packages = append(packages, testedPackage{found.ImportPath, tests, concurrent})
	}
	slices.SortStableFunc(packages, func(a, b testedPackage) int { return len(b.tests) - len(a.tests) })
	return packages, nil
}

var (
	testName = regexp.MustCompile(`^(Test|Fuzz|Example)`)
	// concurrentSubjects matches the test files of code that starts goroutines by itself.
	concurrentSubjects = regexp.MustCompile(`/backend/(window|tray)/|/(catalog|alerts|chime)/|/keeper/(index|search)_test\.go$`)
)

// sortTests takes a package's test files by path. A test is concurrent if its subject is, or if it starts a goroutine,
// itself or through a function in these files.
func sortTests(files map[string]*ast.File) (tests, concurrent []string) {
	// Functions are known by name alone. "Go" stands for the go statement, and is also the method of a WaitGroup.
	callers, reached := map[string][]string{}, []string{"Go"}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		for _, declaration := range files[path].Decls {
			function, isFunction := declaration.(*ast.FuncDecl)
			if !isFunction {
				continue
			}
			name := function.Name.Name
			if function.Recv == nil && testName.MatchString(name) && name != "TestMain" {
				if tests = append(tests, name); concurrentSubjects.MatchString(path) {
					reached = append(reached, name)
				}
			}
			for node := range ast.Preorder(function) {
				if called := calledBy(node); called != "" {
					callers[called] = append(callers[called], name)
				}
			}
		}
	}
	for i := 0; i < len(reached); i++ {
		reached = append(reached, callers[reached[i]]...)
		delete(callers, reached[i])
	}
	return tests, slices.DeleteFunc(slices.Clone(tests), func(name string) bool { return !slices.Contains(reached, name) })
}

func calledBy(node ast.Node) string {
	switch node := node.(type) {
	case *ast.GoStmt:
		return "Go"
	case *ast.CallExpr:
		switch called := node.Fun.(type) {
		case *ast.Ident:
			return called.Name
		case *ast.SelectorExpr:
			return called.Sel.Name
		}
	}
	return ""
}
