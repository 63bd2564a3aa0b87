package main

import (
	"fmt"
	"os"
	"regexp"

	"github.com/tidwall/gjson"
)

const appName = "DSH Keeper"

var appVersion string

// Three numbers are the one form that Windows, Debian and macOS all take.
var versionForm = regexp.MustCompile(`^\d+\.\d+\.\d+$`)

func readVersion() error {
	project, err := os.ReadFile("wails.json")
	if err != nil {
		return err
	}
	if appVersion = gjson.GetBytes(project, "info.productVersion").String(); !versionForm.MatchString(appVersion) {
		return fmt.Errorf("info.productVersion in wails.json must be like 1.2.3, but is %q", appVersion)
	}
	return nil
}
