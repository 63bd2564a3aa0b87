package bridge

import (
	"errors"
	"os"
	"path/filepath"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// State says how the plugin is installed in a home.
type State string

// The states.
const (
	Absent  State = "absent"
	Current State = "current"
	// Outdated is the plugin of another build of Keeper.
	Outdated State = "outdated"
	// Broken is a block that was altered, or whose package is missing or altered.
	Broken State = "broken"
)

// Changes is what Install writes.
type Changes struct {
	PatchFile     string
	PackageFolder string
	// Block is the exact text that the patch file gains.
	Block string
}

// Inspect tells how the plugin is installed. With damaged markers it gives both Broken and the reason.
func Inspect(home layout.Home) (State, error) {
	patch, err := readPatch(home)
	switch {
	case errors.Is(err, errDamagedMarkers):
		return Broken, err
	case err != nil:
		return Absent, err
	}
	return embedded().stateIn(home, patch), nil
}

// Plan gives what Install would write, or the reason why it would refuse. It writes nothing.
func Plan(home layout.Home) (Changes, error) {
	changes, _, err := embedded().plan(home)
	return changes, err
}

// Install adds the plugin to a home, or replaces the one that is there. A running DSH loads it by itself.
func Install(home layout.Home) error { return asReason(embedded().install(home)) }

// Remove takes the plugin out of a home, and gives the patch file back as it was.
func Remove(home layout.Home) error { return asReason(remove(home)) }

func (p pluginPackage) stateIn(home layout.Home, patch *patchFile) State {
	switch {
	case !patch.hasBlock():
		return Absent
	case !ownFolder().MatchString(patch.block.name):
		return Broken
	case patch.block.name == p.name:
		if p.isIntact(home) && patch.blockIsUnaltered() {
			return Current
		}
	case fsx.Exists(filepath.Join(modulesFolder(home), patch.block.name, "index.js")):
		return Outdated
	}
	return Broken
}

// plan also gives the patch file's new text, which is empty when it needs no change.
func (p pluginPackage) plan(home layout.Home) (Changes, string, error) {
	if _, err := os.Stat(home.Dir); err != nil {
		return Changes{}, "", wording.Of(err)
	}
	patch, err := readPatch(home)
	if err != nil {
		return Changes{}, "", err
	}
	state := p.stateIn(home, patch)
	next := patch.block
	if state == Broken && next.name == p.name {
		next.repairs++
	}
	next.name = p.name
	text, block, err := patch.with(next)
	if err != nil {
		return Changes{}, "", err
	}
	if state == Current {
		text = ""
	}
	return Changes{PatchFile: patch.path, PackageFolder: p.folder(home), Block: block}, text, nil
}

func (p pluginPackage) install(home layout.Home) error {
	changes, text, err := p.plan(home)
	if err == nil && !p.isIntact(home) {
		err = p.write(home)
	}
	if err == nil && text != "" {
		err = home.Writer.WriteFile(changes.PatchFile, []byte(text))
	}
	if err != nil {
		return err
	}
	return removePackages(home, p.name)
}

func remove(home layout.Home) error {
	patch, err := readPatch(home)
	if err != nil {
		return err
	}
	if patch.hasBlock() {
		text, err := patch.withoutBlock()
		switch {
		case err != nil:
		case text == "":
			// DSH does not start with the file but without the package.
			err = home.Writer.RemoveAndSync(patch.path)
		default:
			err = home.Writer.WriteFile(patch.path, []byte(text))
		}
		if err != nil {
			return err
		}
	}
	return removePackages(home, "")
}

// asReason is wording.Of for a result of type error, which must stay nil.
func asReason(err error) error {
	if err == nil {
		return nil
	}
	return wording.Of(err)
}
