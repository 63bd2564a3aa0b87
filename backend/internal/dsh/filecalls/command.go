package filecalls

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"dsh-keeper/backend/internal/lazy"
)

// Reach is how a command names a file. A higher one outweighs a lower.
type Reach int

// The reaches.
const (
	NamesNothing Reach = iota
	// NamesFile also stands for a pattern that fits the file.
	NamesFile
	NamesFolder
)

// Command is a call that ran a shell command, a program or an unknown tool, whose changes to files no log records. One that failed may have run in part.
type Command struct {
	Call
	Text string
	// MayKeepRunning says that it may have kept running after its result, up to the event with the number Until if that is not 0.
	MayKeepRunning bool
	Until          int64

	cwd    string
	isJob  bool
	parsed bool
	// words are those that may be paths, in segments. everything says that one of them is the whole workspace.
	words      [][]string
	everything bool
	// stripped is its text without quotes, escapes and slashes.
	stripped string
}

var (
	discards   = lazy.Regexp(`[\d*&]?> ?(?:&\d|/dev/null|\$null)`)
	statements = lazy.Regexp(`[;|&\n]+`)
	// harmless programs change no file that is there, whatever they are given.
	harmless = lazy.Regexp(`^\s*(?:$|(?:ls|dir|cat|type|head|tail|wc|grep|rg|stat|diff|echo|pwd|cd|test|mkdir|md|sleep|start-sleep|` +
		`get-content|gc|get-childitem|gci|get-item|get-location|set-location|test-path|select-string|select-object|` +
		`format-table|format-list|out-null|write-host|write-output|git (?:status|diff|log|show))(?:\s|$)|` +
		`new-item\s.*-(?:item)?type directory)`)
	// notPaths change the folder in use, or source a script.
	notPaths = lazy.Regexp(`(?:^|[;|&\n(])\s*(?:\.\s|(?:cd|pushd|set-location|push-location|sl)\s+(?:-\w+\s+)?(?:"[^"]*"|'[^']*'|[^\s;|&]+))`)
	unknown  = lazy.Regexp(`\$\{[^}]*\}|\$(?:env:)?\w+|%\w+%|\{[^{}\s]*(?:,|\.\.)[^{}\s]*\}`)
	// A word is read in two ways: as the shell does, and as it may lie in a script between quotes.
	shellWord  = lazy.Regexp(`(?:"[^"]*"|'[^']*'|\\ |[^\s;|&<>(),"'])+`)
	innerQuote = lazy.Regexp(`'[^'\n]*'`)
	bareWord   = lazy.Regexp("(?:\\b[a-z]:[\\\\/])?[^\\s;|&<>(){},=:\"'`]+")
	unquote    = strings.NewReplacer(`"`, "", `'`, "", `\ `, " ", "`", "")
	drive      = lazy.Regexp(`^([a-z]):/`)
	// escapedWord is a word as a POSIX shell reads it, and betweenQuotes one at any depth of quotation.
	escapedWord   = lazy.Regexp(`(?:\\.|[^\s;|&<>(),"'\\])+`)
	escape        = lazy.Regexp(`\\(.)`)
	betweenQuotes = lazy.Regexp("[^'\"`\n]+")
	stripQuoting  = strings.NewReplacer(`"`, "", `'`, "", "`", "", `\`, "", "/", "", "^", "")
	// needsQuotes matches a name that each shell and language spells in its own way.
	needsQuotes = lazy.Regexp(`[^\pL\pN._-]`)
	braceList   = lazy.Regexp(`([^\s;|&<>()]*)\{([^{}\s]*,[^{}\s]*)\}([^\s;|&<>()]*)`)
	namedClass  = lazy.Regexp(`\[[!^]?\[:\w+:\]\]`)
	ownFolder   = lazy.Regexp("\\$\\{pwd\\}|\\$(?:env:)?pwd\\b(?:\\.path)?|\\$?\\((?:pwd|get-location|gl)\\)(?:\\.path)?|`pwd`|%cd%")
)

// Names says whether the command may have changed what is at a path, as far as its text tells. It errs towards
// yes: letter case does not count, and a relative name fits at any depth, since the command may have changed folders.
func (c *Command) Names(file string) Reach {
	c.parse()
	return c.reach(placeOf(c.cwd, file))
}

// place is a path as the commands of one workspace may name it.
type place struct {
	// names are its folded segments, of which it shares the first few with the workspace.
	names  []string
	shared int
	inside bool
	// spellings has the spellingOf the path up to each name that is not shared.
	spellings []string
}

func placeOf(cwd, file string) place {
	p, workspace := place{names: strings.Split(folded(Resolve(cwd, file)), "/")}, strings.Split(folded(cwd), "/")
	for p.shared < min(len(p.names), len(workspace)) && p.names[p.shared] == workspace[p.shared] {
		p.shared++
	}
	p.inside = p.shared == len(workspace)
	for end := p.shared + 1; end <= len(p.names); end++ {
		p.spellings = append(p.spellings, spellingOf(p.names[p.shared:end]))
	}
	return p
}

func (c *Command) reach(p place) Reach {
	if c.everything && p.inside {
		return NamesFolder
	}
	for i, spelling := range p.spellings {
		names := p.names[:p.shared+i+1]
		if c.spells(spelling) || slices.ContainsFunc(c.words, func(word []string) bool { return endsIn(names, word) }) {
			return map[bool]Reach{true: NamesFile, false: NamesFolder}[len(names) == len(p.names)]
		}
	}
	return NamesNothing
}

// spellingOf gives a path from its last name that needs quotes on, however that is quoted or escaped. Without one, it is empty.
func spellingOf(names []string) string {
	for i, name := range slices.Backward(names) {
		if needsQuotes().MatchString(name) {
			return stripQuoting.Replace(strings.Join(names[i:], ""))
		}
	}
	return ""
}

func (c *Command) spells(spelling string) bool {
	return spelling != "" && strings.Contains(c.stripped, spelling) && slices.ContainsFunc(strings.Split(c.stripped, spelling)[1:], func(rest string) bool {
		next, _ := utf8.DecodeRuneInString(rest)
		return !unicode.IsLetter(next) && !unicode.IsDigit(next)
	})
}

// expandBraces writes a{b,c} out as ab ac. It gives up on a text that grows too long.
func expandBraces(text string) (expanded string, whole bool) {
	const maxGrowth = 1 << 16
	room := maxGrowth
	for room > 0 && braceList().MatchString(text) {
		text = braceList().ReplaceAllStringFunc(text, func(word string) string {
			parts := braceList().FindStringSubmatch(word)
			choices := strings.Split(parts[2], ",")
			if room -= len(choices) * len(word); room <= 0 {
				return word
			}
			return parts[1] + strings.Join(choices, parts[3]+" "+parts[1]) + parts[3]
		})
	}
	return text, room > 0
}

func (c *Command) parse() {
	if c.parsed {
		return
	}
	c.parsed = true
	text := discards().ReplaceAllString(strings.ToLower(c.Text), "")
	if isHarmless(text) {
		return
	}
	c.stripped = stripQuoting.Replace(text)
	text, whole := expandBraces(namedClass().ReplaceAllString(ownFolder().ReplaceAllString(text, "."), "?"))
	c.everything = !whole || mayChangeAnyFile(text)
	workspace, seen := folded(c.cwd), map[string]bool{}
	// What a command enters is named too, unless that is the workspace, which every command runs in.
	entered := notPaths().FindAllString(text, -1)
	for i, part := range append(entered, notPaths().ReplaceAllString(text, ";")) {
		part = unknown().ReplaceAllString(part, "\x00")
		for _, pattern := range []*regexp.Regexp{shellWord(), innerQuote(), bareWord()} {
			for _, word := range pattern.FindAllString(part, -1) {
				// A variable alone could be anything, and is no name.
				if word = unquote.Replace(word); seen[word] || strings.Trim(word, "\x00/\\") == "" {
					continue
				}
				if segments := segmentsOf(word, workspace); len(segments) > 0 {
					seen[word], c.words = true, append(c.words, segments)
				} else if i == len(entered) {
					c.everything = true
				}
			}
		}
		// These readings also cut out pieces that are no words, so none of them stands for the workspace.
		for _, word := range append(escapedWord().FindAllString(part, -1), betweenQuotes().FindAllString(part, -1)...) {
			word = escape().ReplaceAllString(strings.TrimSuffix(word, `\`), "$1")
			if segments := segmentsOf(word, workspace); len(segments) > 0 && !seen[word] {
				seen[word], c.words = true, append(c.words, segments)
			}
		}
	}
}

// OnlyLooks says that it is a shell command which makes at most folders, and leaves every file as it is.
func (c *Command) OnlyLooks() bool {
	return slices.Contains(shellTools, c.Tool) && !c.MayKeepRunning && c.Text != "" &&
		isHarmless(discards().ReplaceAllString(strings.ToLower(c.Text), ""))
}

func isHarmless(text string) bool {
	return !strings.ContainsAny(text, ">({`") && !strings.Contains(text, "--output") &&
		!slices.ContainsFunc(statements().Split(text, -1), func(statement string) bool { return !harmless().MatchString(statement) })
}

// segmentsOf gives none for the workspace, or a folder above it.
func segmentsOf(word, workspace string) []string {
	word = folded(word)
	// A word as short as /c is a switch of cmd's.
	if word == workspace || len(word) > 2 && strings.HasPrefix(workspace, word+"/") {
		return nil
	}
	segments := strings.Split(strings.TrimPrefix(word, workspace+"/"), "/")
	isOpen := func(segment string) bool {
		return slices.Contains([]string{"", ".", "..", "...", "**", "~", "\x00"}, segment)
	}
	for len(segments) > 0 && isOpen(segments[len(segments)-1]) {
		segments = segments[:len(segments)-1]
	}
	for i, segment := range slices.Backward(segments) {
		// From outside, the way may lead back in through the names of the workspace and the folders above it.
		if rest := "/" + strings.Join(segments[i+1:], "/"); isOpen(segment) &&
			(strings.HasSuffix(workspace, rest) || segment != "" && strings.Contains(workspace, rest+"/")) {
			return nil
		} else if isOpen(segment) {
			return segments[i+1:]
		}
		segments[i] = strings.ReplaceAll(segment, "\x00", "*")
	}
	return segments
}

// folded spells C:\Work as Git Bash does: /c/work.
func folded(name string) string {
	name = strings.ReplaceAll(strings.ToLower(withoutLongPrefix(name)), `\`, "/")
	return path.Clean(drive().ReplaceAllString(name, "/$1/"))
}

func endsIn(names, patterns []string) bool {
	return len(patterns) <= len(names) && slices.EqualFunc(names[len(names)-len(patterns):], patterns, fitsPattern)
}

func fitsPattern(name, pattern string) bool {
	fits, _ := path.Match(strings.ReplaceAll(pattern, "[!", "[^"), name)
	// On Windows, *.* also fits a name with no dot.
	if stem, open := strings.CutSuffix(pattern, ".*"); open && !fits {
		fits, _ = path.Match(stem, name)
	}
	return fits || name == pattern
}
