package plugins

import (
	"strings"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// AutoArchiveConfigPath holds the auto-archive plugin's rules.
func AutoArchiveConfigPath(home layout.Home) string { return home.Join("auto-archive", "config.json") }

// Config is a plugin's file of settings. Its values stay as they are written, so that a bad one can be named.
type Config struct {
	Path string
	root gjson.Result
}

// ReadConfig reads one. A file that does not exist has no values.
func ReadConfig(path string) (Config, error) {
	text, err := fsx.ReadVersioned(path, knownVersion, &struct{}{})
	return Config{Path: path, root: gjson.ParseBytes(text)}, err
}

// Get gives the value at a dotted key. It fails if something other than an object stands on the way there.
func (c Config) Get(key string) (gjson.Result, error) {
	section, _, nested := strings.Cut(key, ".")
	if parent := c.root.Get(section); nested && parent.Exists() && !parent.IsObject() {
		return gjson.Result{}, wording.New("setting-bad-in-file", "path", c.Path, "key", section, "value", parent.Raw, "allowed", "{…}")
	}
	return c.root.Get(key), nil
}
