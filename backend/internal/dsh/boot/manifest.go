package boot

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"
	"github.com/tidwall/sjson"

	"dsh-keeper/backend/internal/dsh/config"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/lazy"
)

const (
	bundlesKey = "dsh.profile.bundles"
	// switchedOffKey lists the bundles that Keeper took out, each with its place. DSH keeps keys that it does not know.
	switchedOffKey = "dshKeeperSwitchedOff"

	baseBundle = "@deepseek-ai/dsh-base"
	webBundle  = "@deepseek-ai/dsh-web-app"
)

// templates are the bundles of the profiles that DSH makes by itself.
var templates = map[string][]string{
	WebProfile: {baseBundle, webBundle}, DesktopProfile: {baseBundle, webBundle}, "headless": {baseBundle, "@deepseek-ai/dsh-headless"},
	"acp": {baseBundle, "@deepseek-ai/dsh-acp-app"}, "sdk": {baseBundle, "@deepseek-ai/dsh-sdk-app"}, "sdk-minimal": {"@deepseek-ai/dsh-sdk-minimal"},
}

// jsonError gives the offset of the byte that JSON's grammar refuses, or -1.
func jsonError(text string) int {
	// DSH reads what is nested deeper than Go does.
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), &json.RawMessage{})); ok && !fsx.IsTooDeep([]byte(text)) {
		return max(int(syntax.Offset)-1, 0)
	}
	return -1
}

func lineAt(text string, offset int) int {
	return 1 + strings.Count(text[:min(offset, len(text))], "\n")
}

// checkEncoding takes away the byte order mark, which JSON.parse refuses.
func (p *pass) checkEncoding(f *file) {
	if f.mark != "" {
		f.mark = ""
		p.report(f.path, 1, "json-marked", "json-marked-repair")
	}
}

func (p *pass) checkManifest(profile string) {
	f := p.openToCheck(p.manifestPath(profile))
	if f == nil || fsx.IsTooDeep([]byte(f.text)) {
		return
	}
	p.checkEncoding(f)
	if at := codeFence().FindStringIndex(f.text); at != nil {
		p.report(f.path, lineAt(f.text, at[0]), "code-fence", "code-fence-repair")
		f.text = droppedLine().ReplaceAllString(withoutFences(f.text), "")
	}
	if at := jsonError(f.text); at >= 0 {
		mended, ok := withPunctuation(f.text)
		if !ok {
			p.rebuildManifest(f, profile, lineAt(f.text, at), "manifest-broken")
			return
		}
		p.report(f.path, lineAt(f.text, at), "manifest-broken", "manifest-punctuation-repair")
		f.text = mended
	}
	list := gjson.Get(f.text, bundlesKey)
	if !gjson.Parse(f.text).IsObject() || list.Type != gjson.Null && !list.IsArray() {
		p.rebuildManifest(f, profile, lineAt(f.text, list.Index), "manifest-shape")
		return
	}
	names := p.bundlesOf(profile)
	if at := slices.IndexFunc(list.Array(), func(item gjson.Result) bool { return item.Type != gjson.String }); at >= 0 && p.isStrict() {
		p.report(f.path, lineAt(f.text, list.Index), "manifest-shape", "manifest-names-repair")
		f.setBundles(names)
	}
}

var (
	trailingBlanks = lazy.Regexp(`(?m)[ \t]+(\r?)$`)
	textOrWideMark = lazy.Regexp(`"(?:[^"\\\n]|\\.)*"|[，：]`)
	drivePath      = lazy.Regexp(`^"(\w+:)?[A-Za-z]:\\`)
	backslashes    = lazy.Regexp(`\\\\?`)
)

// plainly corrects a mark that a Chinese input method typed, or a Windows path that was pasted as it is.
func plainly(token string) string {
	if drivePath().MatchString(token) {
		return backslashes().ReplaceAllLiteralString(token, `\\`)
	}
	return cmp.Or(map[string]string{"，": ",", "：": ":"}[token], token)
}

// withPunctuation takes out comments, zero bytes and surplus commas, and adds missing commas and backslashes.
func withPunctuation(text string) (mended string, ok bool) {
	mended = textOrWideMark().ReplaceAllStringFunc(strings.TrimRight(text, "\x00"), plainly)
	mended = trailingBlanks().ReplaceAllString(string(pretty.Spec([]byte(mended))), "$1")
	for range maxMends {
		at := jsonError(mended)
		if at < 0 || at >= len(mended) || mended[at] != '"' {
			return mended, at < 0
		}
		before := strings.TrimRight(mended[:at], " \t\r\n")
		if strings.HasSuffix(before, ",") || before == mended[:at] {
			break
		}
		mended = before + "," + mended[len(before):]
	}
	return text, false
}

// rebuildManifest keeps what can still be read. Where the list of bundles cannot, it takes those that are installed.
func (p *pass) rebuildManifest(f *file, profile string, line int, cause string) {
	dependencies := map[string]string{}
	for name, version := range gjson.Get(f.text, "dependencies").Map() {
		if version.Type == gjson.String && jsonError(plainly(version.Raw)) < 0 && packageName().MatchString(name) {
			dependencies[name] = gjson.Parse(plainly(version.Raw)).Str
		}
	}
	bundles := p.bundlesOf(profile)
	if list := gjson.Get(f.text, bundlesKey); !list.IsArray() || jsonError(list.Raw) >= 0 {
		if bundles = slices.Clone(templates[profile]); bundles == nil {
			bundles = []string{baseBundle}
		}
		modules := filepath.Join(filepath.Dir(f.path), modulesName)
		for name := range packagesIn(modules) {
			_, declared := dependencies[name]
			if (declared || len(dependencies) == 0) && !slices.Contains(bundles, name) && p.manifestIn(filepath.Join(modules, name)).Get("dsh.bundle").Exists() {
				bundles = append(bundles, name)
			}
		}
	}
	text, _ := json.MarshalIndent(struct {
		Name         string            `json:"name"`
		Private      bool              `json:"private"`
		Dependencies map[string]string `json:"dependencies"`
		DSH          any               `json:"dsh"`
	}{"dsh-profile-" + profile, true, dependencies, map[string]any{"profile": map[string]any{"bundles": bundles}}}, "", "  ")
	f.text = string(text) + "\n"
	p.report(f.path, line, cause, "manifest-rebuild-repair", "count", strconv.Itoa(len(bundles))).lose("manifest-rebuild-loses")
}

// bundlesOf gives a profile's bundles, in order.
func (p *pass) bundlesOf(profile string) []string {
	f := p.open(p.manifestPath(profile))
	if f.old == nil {
		return templates[profile]
	}
	return f.bundles()
}

func (f *file) bundles() (names []string) {
	for _, name := range gjson.Get(f.text, bundlesKey).Array() {
		if name.Type == gjson.String {
			names = append(names, name.Str)
		}
	}
	return names
}

// lineOfBundle looks in the file as the user has it.
func (f *file) lineOfBundle(name string) int {
	text, _ := config.Decode(f.old)
	list := gjson.Get(text, bundlesKey)
	return lineAt(text, list.Index+max(strings.LastIndex(list.Raw, `"`+name+`"`), 0))
}

// setBundles keeps the layout of the list.
func (f *file) setBundles(names []string) {
	items := make([]string, len(names))
	for i, name := range names {
		text, _ := json.Marshal(name)
		items[i] = string(text)
	}
	inside := strings.TrimSuffix(strings.TrimPrefix(gjson.Get(f.text, bundlesKey).Raw, "["), "]")
	lead := inside[:len(inside)-len(strings.TrimLeft(inside, " \t\r\n"))]
	tail := inside[len(strings.TrimRight(inside, " \t\r\n")):]
	between := "," + lead
	if lead == "" && strings.Contains(inside, ", ") {
		between = ", "
	}
	f.editJSON(func(text string) (string, error) {
		return sjson.SetRaw(text, bundlesKey, "["+lead+strings.Join(items, between)+tail+"]")
	})
}

// editJSON leaves a file that is laid out as DSH writes it in that layout.
func (f *file) editJSON(edit func(string) (string, error)) {
	body := strings.TrimRight(f.text, " \t\r\n")
	laidOut := func(text string) string {
		var out bytes.Buffer
		_ = json.Indent(&out, []byte(text), "", "  ")
		return strings.ReplaceAll(out.String(), "\n", config.NewlineOf(f.text))
	}
	edited, err := edit(body)
	if err != nil || jsonError(edited) >= 0 {
		return
	}
	if laidOut(body) == body {
		edited = laidOut(edited)
	}
	f.text = edited + f.text[len(body):]
}

// offBundle is an item under switchedOffKey.
type offBundle struct {
	Name string `json:"name"`
	// After is the bundle that it followed, or empty for the first.
	After string `json:"after"`
}

func (f *file) switchedOff() (off []offBundle) {
	_ = json.Unmarshal([]byte(gjson.Get(f.text, switchedOffKey).Raw), &off)
	return off
}

// allBundles has those that are switched off in their places too.
func (f *file) allBundles() []string {
	names := f.bundles()
	off := slices.DeleteFunc(f.switchedOff(), func(bundle offBundle) bool { return slices.Contains(names, bundle.Name) })
	for len(off) > 0 {
		next := slices.IndexFunc(off, func(bundle offBundle) bool { return bundle.After == "" || slices.Contains(names, bundle.After) })
		at := len(names)
		if next >= 0 {
			at = slices.Index(names, off[next].After) + 1
		}
		next = max(next, 0)
		names, off = slices.Insert(names, at, off[next].Name), slices.Delete(off, next, next+1)
	}
	return firstOfEach(names)
}

// switchBundle takes a bundle out of the list or puts it back. Its package stays installed.
func (f *file) switchBundle(name string, on bool) {
	listed, before := f.bundles(), ""
	var names []string
	var off []offBundle
	for _, bundle := range f.allBundles() {
		if bundle == name && on || bundle != name && slices.Contains(listed, bundle) {
			names = append(names, bundle)
		} else {
			off = append(off, offBundle{bundle, before})
		}
		before = bundle
	}
	f.setBundles(names)
	f.editJSON(func(text string) (string, error) {
		if len(off) == 0 {
			return sjson.Delete(text, switchedOffKey)
		}
		return sjson.Set(text, switchedOffKey, off)
	})
}

// IsTemplate says whether a file holds no more than DSH itself puts in a new profile.
func IsTemplate(path string, data []byte) bool {
	f := file{text: string(data)}
	if filepath.Base(path) == config.ManifestName {
		return jsonError(f.text) < 0 && slices.Equal(f.bundles(), templates[filepath.Base(filepath.Dir(path))])
	}
	root, entries, _ := config.ParsePatch(f.text)
	return root != nil && len(entries) == 0 && filepath.Ext(path) == ".yml"
}
