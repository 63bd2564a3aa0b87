package toastkeys

import (
	"debug/buildinfo"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/uuid"
	"golang.org/x/sys/windows/registry"

	"dsh-keeper/backend/internal/lazy"
	"dsh-keeper/backend/internal/wording"
)

const (
	// programName is the module's name too.
	programName = "dsh-keeper"
	// sharedActivator is the toast library's built-in class. The first program that uses the library enters itself there.
	sharedActivator = "{0F82E845-CB89-4039-BDBF-67CA33254C76}"
)

// classes is below HKEY_CURRENT_USER. Tests replace it.
var classes = `Software\Classes`

var guid = lazy.Regexp(`^\{[[:xdigit:]-]{36}\}$`)

// Register tells Windows how to name this program in its notifications, and to start it for a click on one.
// It gives the app's id and the COM class that gets the clicks. Both stay the same, so that older notifications still work.
func Register(name, icon string) (app, class string, err error) {
	program, err := os.Executable()
	if err != nil {
		return "", "", err
	}
	app = filepath.Base(program)
	key := classes + `\AppUserModelId\` + app
	if class = value(key, "CustomActivator"); !guid().MatchString(class) || strings.EqualFold(class, sharedActivator) {
		class = "{" + uuid.NewString() + "}"
	}
	return app, class, errors.Join(
		setValue(key, "CustomActivator", class), setValue(key, "DisplayName", name), setValue(key, "IconUri", icon),
		setValue(classKey(class)+`\LocalServer32`, "", `"`+program+`" %1`),
	)
}

func setValue(path, name, text string) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, path, registry.SET_VALUE)
	if err != nil {
		return explain(path, err)
	}
	return errors.Join(key.SetStringValue(name, text), key.Close())
}

// Find gives the keys of every copy of Keeper that this user has run.
func Find() ([]string, error) {
	keys, err := find()
	for i, key := range keys {
		keys[i] = fullName(key)
	}
	return keys, err
}

// Remove deletes the keys that Find gives.
func Remove() error {
	keys, err := find()
	for _, key := range keys {
		if err == nil {
			err = deleteTree(key)
		}
	}
	return err
}

// find lists an activator before the app's key, which is the only record of it, so that a failed removal can be repeated.
// That key is named after the tray's exe, which need not be this program.
func find() (keys []string, err error) {
	apps := classes + `\AppUserModelId`
	names, err := subkeys(apps)
	for _, name := range names {
		app := apps + `\` + name
		activator, server := activatorOf(value(app, "CustomActivator"))
		if !isNamedAsKeeper(name) && !isKeeper(server) {
			continue
		}
		if server != "" && activator != classKey(sharedActivator) {
			keys = append(keys, activator)
		}
		keys = append(keys, app)
	}
	if activator, server := activatorOf(sharedActivator); isKeeper(server) {
		keys = append(keys, activator)
	}
	return keys, err
}

func classKey(id string) string { return classes + `\CLSID\` + id }

// activatorOf gives a class's key and its program, which Register writes as `"PATH" %1` and the toast library bare.
func activatorOf(id string) (key, program string) {
	if !guid().MatchString(id) {
		return "", ""
	}
	key = classKey(strings.ToUpper(id))
	return key, strings.Trim(strings.TrimSuffix(value(key+`\LocalServer32`, ""), " %1"), `"`)
}

// isNamedAsKeeper also holds for a second download, "dsh-keeper (1).exe", and needs no file.
func isNamedAsKeeper(name string) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(name, programName) && strings.HasSuffix(name, ".exe")
}

// isKeeper knows a renamed copy by the module that it was built from.
func isKeeper(program string) bool {
	if isNamedAsKeeper(filepath.Base(program)) {
		return true
	}
	built, err := buildinfo.ReadFile(program)
	return err == nil && built.Main.Path == programName
}

func value(path, name string) string {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.QUERY_VALUE)
	if err != nil {
		return ""
	}
	defer func() { _ = key.Close() }()
	text, _, _ := key.GetStringValue(name)
	return text
}

func subkeys(path string) ([]string, error) {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.ENUMERATE_SUB_KEYS)
	if err != nil {
		return nil, explain(path, err)
	}
	defer func() { _ = key.Close() }()
	names, err := key.ReadSubKeyNames(0)
	return names, explain(path, err)
}

func deleteTree(path string) error {
	names, err := subkeys(path)
	for _, name := range names {
		if err == nil {
			err = deleteTree(path + `\` + name)
		}
	}
	if err != nil {
		return err
	}
	return explain(path, registry.DeleteKey(registry.CURRENT_USER, path))
}

// explain takes a key that is not there for no error.
func explain(path string, err error) error {
	if err == nil || errors.Is(err, registry.ErrNotExist) {
		return nil
	}
	return wording.New("uninstall-registry", "key", fullName(path), "detail", wording.Detail(err))
}

func fullName(path string) string { return `HKCU\` + path }
