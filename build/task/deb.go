package main

import (
	"crypto/md5"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

var debPackages = []systemPackage{{"dpkg-dev", hasProgram("dpkg-shlibdeps")}}

func packageDeb() error {
	// dpkg-shlibdeps expects a source package's folders.
	work := built("deb")
	root := filepath.Join(work, "debian", "dsh-keeper")
	layout := linuxLayout{
		program: filepath.Join(root, "usr", "bin", "dsh-keeper"), data: filepath.Join(root, "usr", "share"),
		zshFolder: "zsh/vendor-completions", startedAs: "dsh-keeper",
	}
	return inOrder(
		func() error { return needPackages(debPackages) },
		buildApp,
		func() error { return emptyFolder(work) },
		func() error { return emptyFolder(filepath.Join(root, "DEBIAN")) },
		func() error {
			return writeFile(filepath.Join(work, "debian", "control"), []byte("Source: dsh-keeper\n"))
		},
		layout.write,
		func() error { return writeControlFiles(work, root, layout.window()) },
		func() error { return openToEveryone(root) },
		program("dpkg-deb", "--root-owner-group", "-Zzstd", "-z12", "--build", root, packagesFolder()).run,
	)
}

func writeControlFiles(work, root, app string) error {
	var found strings.Builder
	// Warnings are about the libraries that pkg-config adds and the program never calls.
	if err := program("dpkg-shlibdeps", "--warnings=0", "-O", app).in(work).runTo(&found); err != nil {
		return err
	}
	var sums []byte
	var size int
	err := fs.WalkDir(os.DirFS(root), "usr", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(root, path))
		sums, size = fmt.Appendf(sums, "%x  %s\n", md5.Sum(data), path), size+len(data)
		return err
	})
	if err != nil {
		return err
	}
	if err := writeFile(filepath.Join(root, "DEBIAN", "md5sums"), sums); err != nil {
		return err
	}
	return fillIn("build/linux/control", filepath.Join(root, "DEBIAN", "control"), map[string]string{
		"VERSION":      appVersion,
		"ARCHITECTURE": program("dpkg", "--print-architecture").answer(),
		"KIBIBYTES":    strconv.Itoa(size/1024 + 1),
		"LIBRARIES":    strings.TrimPrefix(strings.TrimSpace(found.String()), "shlibs:Depends="),
	})
}

// openToEveryone keeps the builder's umask out of the package.
func openToEveryone(root string) error {
	return program("chmod", "-R", "u=rwX,go=rX,g-s", root).run()
}
