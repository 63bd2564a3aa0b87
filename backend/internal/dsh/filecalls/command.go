package filecalls

import (
	"path"
	"regexp"
	"slices"
	"strings"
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

// Command is a call that ran a shell command, whose changes to files no log records. One that failed may have run in part.
type Command struct {
	Call
	Text string

	cwd    string
	parsed bool
	// words are those that may be paths, in segments. everything says that one of them is the whole workspace.
	words      [][]string
	everything bool
}

var (
	discards   = regexp.MustCompile(`[\d*&]?> ?(?:&\d|/dev/null|\$null)`)
	statements = regexp.MustCompile(`[;|&\n]+`)
	// harmless programs change no file that is there, whatever they are given.
	harmless = regexp.MustCompile(`^\s*(?:$|(?:ls|dir|cat|type|head|tail|wc|grep|rg|stat|diff|echo|pwd|cd|test|mkdir|md|` +
		`get-content|gc|get-childitem|gci|get-item|get-location|set-location|test-path|select-string|select-object|` +
		`format-table|format-list|out-null|write-host|write-output|git (?:status|diff|log|show))(?:\s|$)|` +
		`new-item\s.*-(?:item)?type directory)`)
	// sweeping commands rewrite a working tree without naming anything in it.
	sweeping = regexp.MustCompile(`\bgit(?:\.exe)?(?: -c \S+| --\S+)* ` +
		`(?:reset|stash|clean|checkout|switch|pull|merge|rebase|revert|cherry-pick|apply|am)\b`)
	// notPaths change the folder in use, or source a script.
	notPaths = regexp.MustCompile(`(?:^|[;|&\n(])\s*(?:\.\s|(?:cd|pushd|set-location|push-location|sl)\s+(?:-\w+\s+)?(?:"[^"]*"|'[^']*'|[^\s;|&]+))`)
	unknown  = regexp.MustCompile(`\$\{[^}]*\}|\$(?:env:)?\w+|%\w+%|\{[^{}\s]*(?:,|\.\.)[^{}\s]*\}`)
	// A word is read in two ways: as the shell does, and as it may lie in a script between quotes.
	shellWord  = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\\ |[^\s;|&<>(),"'])+`)
	innerQuote = regexp.MustCompile(`'[^'\n]*'`)
	bareWord   = regexp.MustCompile("(?:\\b[a-z]:[\\\\/])?[^\\s;|&<>(){},=:\"'`]+")
	unquote    = strings.NewReplacer(`"`, "", `'`, "", `\ `, " ", "`", "")
	drive      = regexp.MustCompile(`^([a-z]):/`)
)

// Names says whether the command may have changed what is at a path, as far as its text tells. It errs towards
// yes: letter case does not count, and a relative name fits at any depth, since the command may have changed folders.
func (c *Command) Names(file string) Reach {
	if !c.parsed {
		c.parse()
	}
	target, workspace := strings.Split(folded(Resolve(c.cwd, file)), "/"), strings.Split(folded(c.cwd), "/")
	shared := 0
	for shared < min(len(target), len(workspace)) && target[shared] == workspace[shared] {
		shared++
	}
	if c.everything && shared == len(workspace) {
		return NamesFolder
	}
	for end := shared + 1; end <= len(target); end++ {
		if slices.ContainsFunc(c.words, func(word []string) bool { return endsIn(target[:end], word) }) {
			return map[bool]Reach{true: NamesFile, false: NamesFolder}[end == len(target)]
		}
	}
	return NamesNothing
}

func (c *Command) parse() {
	c.parsed = true
	text := discards.ReplaceAllString(strings.ToLower(c.Text), "")
	if isHarmless(text) {
		return
	}
	c.everything = sweeping.MatchString(text)
	workspace, seen := folded(c.cwd), map[string]bool{}
	// What a command enters is named too, unless that is the workspace, which every command runs in.
	entered := notPaths.FindAllString(text, -1)
	for i, part := range append(entered, notPaths.ReplaceAllString(text, ";")) {
		part = unknown.ReplaceAllString(part, "\x00")
		for _, pattern := range []*regexp.Regexp{shellWord, innerQuote, bareWord} {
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
	}
}

func isHarmless(text string) bool {
	return !strings.ContainsAny(text, ">({`") && !strings.Contains(text, "--output") &&
		!slices.ContainsFunc(statements.Split(text, -1), func(statement string) bool { return !harmless.MatchString(statement) })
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
		// From outside, the way may lead back in through the workspace's own name.
		if isOpen(segment) && i == len(segments)-2 && segments[i+1] == path.Base(workspace) {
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
	return path.Clean(drive.ReplaceAllString(name, "/$1/"))
}

func endsIn(names, patterns []string) bool {
	return len(patterns) <= len(names) && slices.EqualFunc(names[len(names)-len(patterns):], patterns, func(name, pattern string) bool {
		fits, _ := path.Match(pattern, name)
		return fits || name == pattern
	})
}
