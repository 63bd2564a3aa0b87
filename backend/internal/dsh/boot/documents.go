package boot

import (
	"os"
	"runtime"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"dsh-keeper/backend/internal/dsh/config"
	"dsh-keeper/backend/internal/lazy"
)

var (
	patchFile = document{
		judge: judgePatch, loses: "patch-off-loses", isPatch: true,
		slips: []slip{
			colonSlip, pathSlip,
			replacing("yaml-js-tag", keyed+`!js `, "${1}!!js "),
			quoting("yaml-quotes", keyed+`(@[\w./-]+)`),
			quoting("yaml-quotes", `^(\s*(?:- +)*[\w.-]+:[ \t]+!!js[ \t]+)([^\s"'|>].*?[^\s"])`),
		},
	}
	settingsFile = document{
		judge: func(text string) *config.Flaw { _, flaw := parseMap(text); return flaw }, loses: "settings-off-loses",
		slips: []slip{colonSlip, pathSlip, quoting("yaml-quotes", `^(\s*(?:- +)*[\w.-]+:[ \t]+)([@%][^#"]*?|[\pL\pN][^#"]*?: [^#"]*?)`)},
	}
	credentialSlips = []slip{
		replacing("credentials-shell", `^(\s*)(?:export +|set +|\$env:)?(\w+) *= *(\S)`, "$1$2: $3"),
		colonSlip,
		quoting("yaml-quotes", `^(\s*\w+:[ \t]+)([\d+.@%*!`+"`"+`-][^\s"]*|true|false)`),
	}
)

func judgePatch(text string) *config.Flaw {
	root, _, flaw := config.ParsePatch(text)
	for _, entry := range itemsOf(root) {
		if rows := valueOf(entry, "insert"); isTruthy(rows) && config.StrayNode(rows) != nil {
			return &config.Flaw{Kind: "not-rows", Line: config.StrayNode(rows).Line}
		}
	}
	return flaw
}

// parseMap gives no root for a text that holds nothing.
func parseMap(text string) (*yaml.Node, *config.Flaw) {
	root, flaw := config.ParseYAML(text)
	if root == nil || root.Tag == "!!null" {
		return nil, flaw
	}
	if root.Kind != yaml.MappingNode {
		return nil, &config.Flaw{Kind: "not-map", Line: root.Line}
	}
	return root, nil
}

// valueOf gives an empty node for a key that is not there.
func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	for name, value := range pairsOf(mapping) {
		if name.Value == key {
			return value
		}
	}
	return &yaml.Node{}
}

func pairsOf(mapping *yaml.Node) func(yield func(key, value *yaml.Node) bool) {
	return func(yield func(key, value *yaml.Node) bool) {
		for at := 0; mapping != nil && mapping.Kind == yaml.MappingNode && at+1 < len(mapping.Content); at += 2 {
			if !yield(mapping.Content[at], resolved(mapping.Content[at+1])) {
				return
			}
		}
	}
}

func itemsOf(list *yaml.Node) (items []*yaml.Node) {
	for at := 0; list != nil && list.Kind == yaml.SequenceNode && at < len(list.Content); at++ {
		items = append(items, resolved(list.Content[at]))
	}
	return items
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Alias != nil {
		return node.Alias
	}
	return node
}

// isTruthy is JavaScript's test. It counts an expression as true, because only DSH can evaluate it.
func isTruthy(node *yaml.Node) bool {
	isFalse := node.Tag == "!!bool" && strings.EqualFold(node.Value, "false") || node.Tag == "!!int" && node.Value == "0"
	return node.Kind != 0 && node.Tag != "!!null" && !isFalse && (node.Tag != "!!str" || node.Value != "")
}

var (
	credentialName = lazy.Regexp(`^[A-Za-z_]\w*$`)
	// notText is what YAML 1.2 reads as another type than text. Go's reader also takes dates and 1_000 for such.
	notText = lazy.Regexp(`^(~|null|Null|NULL|true|True|TRUE|false|False|FALSE|0o[0-7]+|0x[0-9a-fA-F]+|` +
		`[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$`)
	recordFields = map[string][]string{"api-key": {"kind", "key", "env"}, "grant": {"kind", "payload"}}
)

func isText(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.Value != "" && (node.Style != 0 || !notText().MatchString(node.Value))
}

// groupAndOthers are the permissions that DSH refuses on its credentials, except on Windows.
const groupAndOthers = 0o077

func (p *pass) checkCredentials() {
	path := p.Home.Join(config.CredentialsName)
	f := p.open(path)
	if f.old != nil && runtime.GOOS != "windows" {
		if info, err := os.Stat(path); err == nil && info.Mode()&groupAndOthers != 0 {
			f.mode = 0o600
			p.report(path, 0, "credentials-open", "credentials-open-repair")
		}
	}
	if root, _ := parseMap(f.text); p.isFirstRelease() {
		p.flatten(f, root)
	} else if p.later && valueOf(root, "version").Kind == 0 && isLayered(root) {
		f.text = config.WithLine(f.text, strings.Repeat(" ", root.Column-1)+"version: 1", config.NewlineOf(f.text))
		p.report(path, root.Line, "credentials-unversioned", "credentials-unversioned-repair")
	}
	p.checkYAML(path, document{judge: p.judgeCredentials, slips: credentialSlips, loses: "credentials-off-loses"})
}

// isFirstRelease says that the DSH here knows only the flat list of names and values.
func (p *pass) isFirstRelease() bool { return !p.later && strings.HasPrefix(p.version, "0.1.0") }

// isLayered tells a later DSH's layout.
func isLayered(root *yaml.Node) bool {
	return root != nil && root.Style&yaml.FlowStyle == 0 && (valueOf(root, "refs").Kind == yaml.MappingNode || valueOf(root, "records").Kind == yaml.MappingNode)
}

// flatten leaves of a later DSH's layout only what lies under "refs".
func (p *pass) flatten(f *file, root *yaml.Node) {
	if !isLayered(root) {
		return
	}
	finding := p.report(f.path, root.Line, "credentials-later", "credentials-later-repair")
	for key, value := range pairsOf(root) {
		lines := config.Lines(f.text)
		end := blockEnd(lines, key.Line-1)
		if key.Value == "refs" {
			end = key.Line
		}
		if f.text = commentedOut(lines, key.Line-1, end); len(value.Content) > 0 && (key.Value != "refs" || value.Line == key.Line) {
			finding.lose("credentials-off-loses")
		}
	}
}

func (p *pass) judgeCredentials(text string) *config.Flaw {
	root, flaw := parseMap(text)
	version := valueOf(root, "version")
	// A later DSH converts the flat list as it starts.
	if version.Kind == 0 || p.isFirstRelease() || !p.later && version.Tag != "!!int" {
		if root == nil {
			return flaw
		}
		return judgeNames(root)
	}
	// A newer layout than Keeper knows may be sound.
	if version.Value != "1" {
		return nil
	}
	if flaw := judgeNames(valueOf(root, "refs")); flaw != nil {
		return flaw
	}
	for key, record := range pairsOf(valueOf(root, "records")) {
		fields, known := recordFields[valueOf(record, "kind").Value]
		sound := record.Kind == yaml.MappingNode && isText(valueOf(record, "kind")) && strings.Contains(key.Value, "/")
		for field, value := range pairsOf(record) {
			isSound := slices.Contains(fields, field.Value) && (field.Value != "key" || isText(value)) && (field.Value != "env" || judgeNames(value) == nil)
			sound = sound && (!known || isSound)
		}
		if !sound || valueOf(record, "kind").Value == "grant" && valueOf(record, "payload").Kind == 0 {
			return &config.Flaw{Kind: "record", Line: key.Line}
		}
	}
	return nil
}

func judgeNames(names *yaml.Node) *config.Flaw {
	if names.Kind != 0 && names.Kind != yaml.MappingNode && names.Tag != "!!null" {
		return &config.Flaw{Kind: "not-map", Line: names.Line}
	}
	for key, value := range pairsOf(names) {
		if !credentialName().MatchString(key.Value) {
			return &config.Flaw{Kind: "name", Line: key.Line}
		}
		if !isText(value) {
			return &config.Flaw{Kind: "value", Line: key.Line}
		}
	}
	return nil
}

var (
	// assignment takes a quoted value whole, since it may span lines.
	assignment = lazy.Regexp("(?m)^[ \t]*(?:export )?([^\\s=#]+)[ \t]*=[ \t]*(?:\"[^\"]*\"|'[^']*'|`[^`]*`)?.*")
	launchOnly = lazy.Regexp(`(?i)^((DSH|XDG|DYLD|BASH_FUNC)_\w*|PATH|HOME|USERPROFILE|SHELL|NODE_(OPTIONS|PATH|EXTRA_CA_CERTS|TLS_REJECT_UNAUTHORIZED)|` +
		`LD_(PRELOAD|LIBRARY_PATH|AUDIT)|BASH_ENV|ENV|SHELLOPTS|BASHOPTS|PERL5(OPT|LIB)|PYTHON(STARTUP|PATH|HOME)|RUBY(OPT|LIB)|` +
		`(JAVA_TOOL|_JAVA|JDK_JAVA)_OPTIONS|GIT_(SSH|SSH_COMMAND|EXTERNAL_DIFF|PAGER|EDITOR|ASKPASS|CONFIG_(GLOBAL|SYSTEM|COUNT))|SSH_ASKPASS|` +
		`EDITOR|VISUAL|PAGER|BROWSER|DEEPSEEK_(SEARCH_)?BASE_URL|SSL_CERT_(FILE|DIR)|(REQUESTS|CURL)_CA_BUNDLE)$`)
	proxyName = lazy.Regexp(`(?i)^(HTTPS?|ALL|NO)_PROXY$`)
)

// checkEnv finds the variables that DSH takes only from the environment that starts it. It passes over any other fault there.
func (p *pass) checkEnv() {
	f := p.open(p.Home.Join(config.EnvName))
	if f.wide {
		return
	}
	// The mark becomes part of the first name.
	text := f.mark + f.text
	lines := config.Lines(text)
	for _, at := range assignment().FindAllStringSubmatchIndex(text, -1) {
		if name := text[at[2]:at[3]]; launchOnly().MatchString(name) || !p.later && proxyName().MatchString(name) {
			first, last := len(config.Lines(text[:at[3]])), len(config.Lines(text[:at[1]]))
			lines = config.Lines(commentedOut(lines, first-1, last))
			p.report(f.path, first, "env-name", "yaml-line-off-repair", "name", name).lose("env-off-loses")
		}
	}
	f.text = strings.TrimPrefix(strings.Join(lines, ""), f.mark)
}
