package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

var installerPackages = []systemPackage{{"nsis", hasProgram("makensis")}}

// The last tag builds in Microsoft's bootstrapper, which the window offers to run where WebView2 is missing.
const windowsTags = productionTags + ",wv2runtime.embed"

// The two programs share a name. A terminal tries .com first, and so gets the one that it waits for.
func buildForWindows(arch, folder string) error {
	return inOrder(
		func() error {
			return buildWindowsProgram(arch, ".", filepath.Join(folder, "dsh-keeper.exe"),
				"-tags", windowsTags, "-ldflags", releaseLinkFlags()+" -H windowsgui")
		},
		func() error {
			return buildWindowsProgram(arch, "build/windows/console", filepath.Join(folder, "dsh-keeper.com"), "-ldflags", releaseLinkFlags())
		},
		func() error {
			return writeNotices(filepath.Join(folder, noticesName), windowsTags, "GOOS=windows", "GOARCH="+arch, "CGO_ENABLED=0")
		},
	)
}

func buildWindowsProgram(arch, source, output string, flags ...string) error {
	resources := filepath.Join(source, "resources_windows_"+arch+".syso")
	if err := writeWindowsResources(arch, filepath.Base(output), resources); err != nil {
		return err
	}
	defer os.Remove(resources)
	return program(append([]string{"go", "build", "-o", output}, flags...)...).in(source).
		with("GOOS=windows", "GOARCH="+arch, "CGO_ENABLED=0").run()
}

func windowsPrograms() string { return built("windows-amd64") }

func packageWindows() error {
	name := built("packages", "dsh-keeper-"+appVersion+"-windows-amd64")
	return inOrder(
		func() error { return buildInstaller(name + "-setup.exe") },
		func() error { return zipFolder(windowsPrograms(), name+"-portable.zip") },
	)
}

func installOnWindows() error {
	installer := built("setup.exe")
	if err := inOrder(func() error { return buildInstaller(installer) }, program(installer, "/S").run); err != nil {
		return err
	}
	fmt.Printf("\nInstalled %s %s. It is in the Start menu, and a new terminal has the command dsh-keeper.\n", appName, appVersion)
	return nil
}

func buildInstaller(output string) error {
	compiler, err := findInstallerCompiler()
	if err != nil {
		return err
	}
	err = inOrder(
		buildPage,
		func() error { return emptyFolder(windowsPrograms()) },
		func() error { return buildForWindows("amd64", windowsPrograms()) },
	)
	if err != nil {
		return err
	}
	// Wails's module carries Microsoft's bootstrapper, so nothing is downloaded and go.sum vouches for it.
	wails := program("go", "list", "-m", "-f", "{{.Dir}}", "github.com/wailsapp/wails/v2").answer()
	return program(compiler, "-V2", "-WX", "-INPUTCHARSET", "UTF8",
		"-DVERSION="+appVersion, "-DPROGRAMS="+windowsPrograms(), "-DOUTPUT="+output,
		"-DWEBVIEW2_SETUP="+filepath.Join(wails, "internal", "webview2runtime", "MicrosoftEdgeWebview2Setup.exe"),
		filepath.Join("build", "windows", "installer", "installer.nsi"),
	).run()
}

func findInstallerCompiler() (string, error) {
	if runtime.GOOS != "windows" || onPath("makensis") {
		return "makensis", needPackages(installerPackages)
	}
	// NSIS does not add itself to the path.
	compiler, err := exec.LookPath(filepath.Join(os.Getenv("ProgramFiles(x86)"), "NSIS", "makensis.exe"))
	if err != nil {
		return "", missing("NSIS, which builds the installer", "winget install NSIS.NSIS")
	}
	return compiler, nil
}

func zipFolder(folder, output string) error {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	return inOrder(
		func() error { return writer.AddFS(os.DirFS(folder)) },
		writer.Close,
		func() error { return writeFile(output, archive.Bytes()) },
	)
}
