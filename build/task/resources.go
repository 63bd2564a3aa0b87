package main

import (
	"bytes"
	"os"

	"github.com/tc-hib/winres"
	"github.com/tc-hib/winres/version"
)

// windowIconID is the resource in which Wails looks for the window's icon.
const windowIconID = winres.ID(3)

// writeWindowsResources writes the object file that gives a program its icon, version and manifest.
func writeWindowsResources(arch, programName, path string) error {
	iconFile, err := os.ReadFile("build/windows/icon.ico")
	if err != nil {
		return err
	}
	icon, err := winres.LoadICO(bytes.NewReader(iconFile))
	if err != nil {
		return err
	}
	var resources winres.ResourceSet
	if err := resources.SetIcon(windowIconID, icon); err != nil {
		return err
	}
	resources.SetManifest(winres.AppManifest{
		Compatibility:       winres.Win10AndAbove,
		DPIAwareness:        winres.DPIPerMonitorV2,
		LongPathAware:       true,
		UseCommonControlsV6: true,
	})
	var info version.Info
	for key, value := range map[string]string{
		version.ProductName: appName, version.FileDescription: appName, version.OriginalFilename: programName,
	} {
		if err := info.Set(version.LangDefault, key, value); err != nil {
			return err
		}
	}
	info.SetFileVersion(appVersion)
	info.SetProductVersion(appVersion)
	resources.SetVersionInfo(info)

	var object bytes.Buffer
	if err := resources.WriteObject(&object, winres.Arch(arch)); err != nil {
		return err
	}
	return writeFile(path, object.Bytes())
}
