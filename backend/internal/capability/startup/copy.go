package startup

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"dsh-keeper/backend/internal/dsh/boot"
	"dsh-keeper/backend/internal/dsh/config"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/system/scratch"
)

const overlayName = "overlay.yml"

// homeCopy is a scratch home with one profile's configuration and plugins.
type homeCopy struct {
	scratch.Folder
	setup   boot.Setup
	profile string
	surface boot.Surface
	// files are the configuration as it was when the trial began.
	files       map[string][]byte
	brought     map[string]bool
	realFolders [][2]string
	// keyNames are the variables that hold the user's credentials.
	keyNames []string
}

func (c *homeCopy) home() layout.Home { return layout.Home{Dir: c.Join("home")} }

// copiedProfile is another name for any but DSH's usual one. Its command line refuses the desktop app's.
func (c *homeCopy) copiedProfile() string {
	if c.profile == boot.WebProfile {
		return c.profile
	}
	return "keeper-trial"
}

// pathOf gives where a path in the real home lies in the copy.
func (c *homeCopy) pathOf(name string) string {
	if rest, inProfile := strings.CutPrefix(name+"/", "profiles/"+c.profile+"/"); inProfile {
		return c.home().Join("profiles", c.copiedProfile(), rest)
	}
	return c.home().Join(name)
}

// fill copies the plugins too, since through a link DSH would write to the real ones.
func (c *homeCopy) fill(ctx context.Context) error {
	home := c.setup.Home
	// Node looks for a package in every folder above the profile.
	paths := []string{home.Join("profiles", c.profile), home.Join("profiles", "node_modules"), home.Join("node_modules")}
	for _, path := range slices.AppendSeq(paths, maps.Values(c.surface.Files)) {
		if _, err := c.bring(ctx, path); err != nil {
			return err
		}
	}
	overlay, err := c.overlay()
	if err != nil {
		return err
	}
	return scratch.Write(c.Join("user", overlayName), overlay)
}

// neverCopied hold conversations. A link to one finds nothing.
var neverCopied = []string{".", "sessions", "storages", "attachments", "keeper", "profiles"}

// bring copies the part of the real home in which a path lies, and gives its place in the copy. Any other stays as it is.
func (c *homeCopy) bring(ctx context.Context, path string) (string, error) {
	name, inside := c.nameOf(path)
	parts := strings.Split(name, "/")
	top := parts[0]
	if top == "profiles" && len(parts) > 1 {
		top += "/" + parts[1]
	}
	if !inside {
		return path, nil
	}
	if c.brought[top] || slices.Contains(neverCopied, top) {
		return c.pathOf(name), nil
	}
	c.brought[top] = true
	// An editor's or DSH's copy of a patch file may hold a key.
	skip := func(copied string) bool {
		inProfile := filepath.Dir(filepath.Dir(copied)) == c.home().Join("profiles")
		return config.IsCredentials(copied) || inProfile && strings.Contains(filepath.Base(copied), "cordis.patch")
	}
	return c.pathOf(name), scratch.Copy(ctx, c.setup.Home.Join(top), c.pathOf(top), skip, func(target string) (string, error) { return c.bring(ctx, target) })
}

// realFolders gives where the home and its parts lie, each with its name. People move them to another drive, behind a link.
func realFolders(home layout.Home, profile string) [][2]string {
	var folders [][2]string
	for _, name := range []string{"profiles/node_modules", "profiles/" + profile + "/node_modules", "profiles/" + profile, "profiles", "."} {
		folders = append(folders, [2]string{home.Join(name), name})
		if target := fsx.Resolve(home.Join(name)); target != home.Join(name) {
			folders = append(folders, [2]string{target, name})
		}
	}
	return folders
}

func (c *homeCopy) nameOf(path string) (name string, inside bool) {
	for _, folder := range c.realFolders {
		if relative, err := filepath.Rel(folder[0], path); err == nil && filepath.IsLocal(relative) {
			return filepath.ToSlash(filepath.Join(folder[1], relative)), true
		}
	}
	return "", false
}

// configure writes the configuration with these plugins switched off, by the very edit that the user is offered.
func (c *homeCopy) configure(off []string) error {
	edits, err := c.setup.Switch(false, off...)
	edited := after(c.setup, edits).Instead
	for _, name := range namesOf(c.profile) {
		data, isEdited := edited[c.setup.Home.Join(name)]
		if !isEdited {
			data = c.files[name]
		}
		if data != nil {
			err = errors.Join(err, scratch.Write(c.pathOf(name), []byte(c.adapted(string(data)))))
		}
	}
	// An earlier try must leave nothing that decides the next.
	return errors.Join(err, c.home().Writer.RemoveAll(c.home().Storages()), c.home().Writer.RemoveAll(c.home().Join(config.CredentialsName)))
}

// adapted takes the credentials out of a text, and points it at the copy wherever it names the real home.
func (c *homeCopy) adapted(text string) string {
	text = config.WithoutSecrets(text)
	for name, path := range c.surface.Files {
		if _, inside := c.nameOf(path); !inside && strings.HasPrefix(name, ".") {
			text = strings.ReplaceAll(text, name, fileURL(path))
		}
	}
	for _, folder := range c.realFolders {
		text = repointed(text, folder[0], c.pathOf(folder[1]))
	}
	return text
}

func fileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// repointed replaces a folder in each way that a path is written.
func repointed(text, from, to string) string {
	escaped := func(path string) string { return strings.ReplaceAll(path, `\`, `\\`) }
	for _, spell := range []func(string) string{fileURL, filepath.ToSlash, escaped, filepath.Clean} {
		whole := regexp.MustCompile(`(?i)` + regexp.QuoteMeta(spell(from)) + `([/\\"',\s}\]]|$)`)
		text = whole.ReplaceAllString(text, strings.ReplaceAll(spell(to), "$", "$$")+"${1}")
	}
	return text
}

// overlay takes back what the configuration says of addresses and of where data lies. A nil value takes a key away.
func (c *homeCopy) overlay() ([]byte, error) {
	forced := map[string]map[string]any{
		"webserver":                 {"host": "127.0.0.1", "port": 0, "tls": nil},
		"web-runtime":               {"openBrowser": false, "printUrl": true, "publicUrl": nil},
		"session-persistence-jsonl": {"root": c.home().Sessions()},
		"storage-json":              {"root": c.home().Storages()},
		"session-query-sqlite":      {"path": ":memory:"},
		"attachment-local":          {"dshHome": nil},
		"credentials":               {"path": nil, "dshHome": nil},
		"settings":                  {"path": nil, "dshHome": nil},
	}
	entries := []any{}
	for id, keys := range forced {
		set := c.surface.Configs[id]
		if set == nil {
			continue
		}
		settings := map[string]any{}
		for at := 0; set.Kind == yaml.MappingNode && at+1 < len(set.Content); at += 2 {
			settings[set.Content[at].Value] = cmp.Or(set.Content[at+1].Alias, set.Content[at+1])
		}
		maps.Copy(settings, keys)
		maps.DeleteFunc(settings, func(_ string, value any) bool { return value == nil })
		entries = append(entries, map[string]any{"id": id, "config": settings})
	}
	text, err := yaml.Marshal(entries)
	return []byte(c.adapted(string(text))), err
}

// inherited are the variables without which programs do not run. No key or proxy of the user's is among them.
var inherited = strings.Fields(`PATH PATHEXT ComSpec SystemRoot SystemDrive windir ProgramFiles ProgramFiles(x86) ProgramData
	PROCESSOR_ARCHITECTURE OS USERNAME USER SHELL LANG LC_ALL LD_LIBRARY_PATH NODE_COMPILE_CACHE`)

// nowhere is a model's address that nothing can answer at.
const nowhere = "http://127.0.0.1:0"

// standIn takes the place of a credential.
const standIn = "not-a-real-key-in-a-trial"

// environment has the copy's home first.
func (c *homeCopy) environment() []string {
	variables := []string{
		"DSH_HOME=" + c.home().Dir, "DSH_TELEMETRY_DISABLED=1", "ELECTRON_RUN_AS_NODE=1", "NO_COLOR=1", "NODE_NO_WARNINGS=1",
		"DEEPSEEK_BASE_URL=" + nowhere, "DEEPSEEK_SEARCH_BASE_URL=" + nowhere,
	}
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP"} {
		variables = append(variables, name+"="+c.Join("user"))
	}
	// Many a plugin only checks that its key is set.
	for _, name := range c.keyNames {
		if !strings.HasPrefix(name, "DSH_") {
			variables = append(variables, name+"="+standIn)
		}
	}
	for _, name := range inherited {
		if value, set := os.LookupEnv(name); set {
			variables = append(variables, name+"="+value)
		}
	}
	return variables
}
