// Package windowstest tests the built Windows command line, which KEEPER_TEST_PROGRAM names.
// See docs/dev/windows.md.
package windowstest
