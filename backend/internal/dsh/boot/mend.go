package boot

import (
	"slices"
	"sort"
	"strings"

	"dsh-keeper/backend/internal/dsh/config"
	"dsh-keeper/backend/internal/lazy"
)

// document is one kind of YAML file.
type document struct {
	// judge gives nil for a text that DSH takes.
	judge func(text string) *config.Flaw
	// slips are the mistakes within a line that can be put right in it.
	slips []slip
	// loses is the code of what goes with a line that is commented out.
	loses   string
	isPatch bool
}

// slip is a mistake that has only one reading. Its code names the sentences of its cause and its repair.
type slip struct {
	code string
	fix  func(text string) string
}

func replacing(code, pattern, with string) slip {
	compiled := lazy.Regexp(pattern)
	return slip{code, func(text string) string { return compiled().ReplaceAllString(text, with) }}
}

// keyed matches a line up to its value.
const keyed = `^(\s*(?:- +)*(?:[\w.-]+:[ \t]+)?)`

// quoting puts the second group of a line in single quotes, in which nothing but a quote is special.
func quoting(code, pattern string) slip {
	compiled := lazy.Regexp(pattern + `((?:[ \t]+#.*)?\s*)$`)
	return slip{code, func(line string) string {
		parts := compiled().FindStringSubmatch(line)
		if parts == nil {
			return line
		}
		value := strings.TrimSuffix(strings.TrimPrefix(parts[2], `"`), `"`)
		return parts[1] + "'" + strings.ReplaceAll(value, "'", "''") + "'" + parts[3]
	}}
}

// dropped holds a line's place until the edit is made, so that later lines keep their numbers.
const dropped = "# dropped by DSH Keeper"

var (
	droppedLine = lazy.Regexp(`(?m)^` + dropped + `(\r\n|\r|\n|\z)`)
	emptyRoot   = lazy.Regexp(`(?m)^(\[ *\]|\{ *\})[ \t]*(\r?$)?`)
	indentation = lazy.Regexp(`(?m)^[ \t\x{A0}\x{3000}-]+`)
	separator   = lazy.Regexp(`^(---|\.\.\.)\s*(#.*)?\s*$`)
	// codeFence comes along when a text is copied from a chat.
	codeFence = lazy.Regexp("(?m)^ *```\\w* *(\r?)$")

	// textStart is a line below which a block of text begins. Its group is as wide as the key's indentation.
	textStart = lazy.Regexp(`^( *(?:- +)*)\S.* [|>][+-]?\d?(?: +#.*)?\s*$`)

	colonSlip = replacing("yaml-colon", `^(\s*(?:- +)*[\w.-]+)(?: *： *|:[\x{A0}\x{3000}]*([^\s/\\]))`, "$1: $2")
	pathSlip  = quoting("yaml-backslash", keyed+`("[A-Za-z]:\\[^"]*")`)

	// fileSlips are put right wherever they occur.
	fileSlips = []slip{
		{"yaml-zeros", withoutZeros},
		{"yaml-empty-root", withoutEmptyRoot},
		{"code-fence", withoutFences},
		{"yaml-tabs", withPlainSpaces},
		{"yaml-documents", withoutSeparators},
	}
)

func withoutEmptyRoot(text string) string {
	lines := config.Lines(text)
	for i, line := range lines {
		if rest := emptyRoot().ReplaceAllString(line, ""); rest != line && strings.TrimSpace(rest) == "" {
			lines[i] = dropped + line[len(config.TrimEnding(line)):]
		} else {
			lines[i] = rest
		}
	}
	return strings.Join(lines, "")
}

// withoutZeros first decodes what Windows PowerShell's >> has added in UTF-16.
func withoutZeros(text string) string {
	if start := strings.IndexByte(text, 0) - 1; start >= 0 && strings.HasSuffix(text, "\n\x00") {
		if tail := text[start:]; len(tail)%2 == 0 && !strings.Contains(tail, "\r\n") && !strings.Contains(tail, "\x00\x00\x00") {
			decoded, _ := config.Decode([]byte("\xff\xfe" + tail))
			text = text[:start] + decoded
		}
	}
	return strings.NewReplacer("\x00", "", config.ByteOrderMark, "").Replace(text)
}

// outsideTexts corrects each line but those of a block of text, such as a prompt, where a tab or a fence is meant.
func outsideTexts(text string, fix func(line string) string) string {
	lines, keyAt := config.Lines(text), -1
	for i, line := range lines {
		if keyAt >= 0 && (strings.TrimSpace(line) == "" || len(line)-len(strings.TrimLeft(line, " ")) > keyAt) {
			continue
		}
		lines[i], keyAt = fix(line), -1
		if parts := textStart().FindStringSubmatch(line); parts != nil && isLive(line) {
			keyAt = len(parts[1])
		}
	}
	return strings.Join(lines, "")
}

func withoutFences(text string) string {
	return outsideTexts(text, func(line string) string { return codeFence().ReplaceAllString(line, dropped+"$1") })
}

// withPlainSpaces gives a tab the width at which the text parses, trying the one of most editors first.
func withPlainSpaces(text string) (spaced string) {
	for _, width := range []int{4, 2, 8, 2} {
		plain := strings.NewReplacer("\t", strings.Repeat(" ", width), "\u00A0", " ", "\u3000", "  ")
		spaced = outsideTexts(text, func(line string) string { return indentation().ReplaceAllStringFunc(line, plain.Replace) })
		if spaced == text {
			break
		} else if _, flaw := config.ParseYAML(spaced); flaw == nil || flaw.Kind != config.Broken {
			break
		}
	}
	return spaced
}

func withoutSeparators(text string) string {
	lines := config.Lines(text)
	for i := slices.IndexFunc(lines, isLive) + 1; i < len(lines); i++ {
		if separator().MatchString(lines[i]) {
			lines[i] = "# " + lines[i]
		}
	}
	return strings.Join(lines, "")
}

const (
	// maxMends and maxMendBytes bound the work on a file that is not what it should be at all.
	maxMends     = 60
	maxMendBytes = 256 << 10
	// maxLookBack is how far before its error an unclosed quote or bracket is looked for.
	maxLookBack = 100
)

// checkYAML mends one fault after another, each in the least way that lets the reader get further.
func (p *pass) checkYAML(path string, kind document) {
	f := p.openToCheck(path)
	if f == nil {
		return
	}
	for round := 0; ; round++ {
		flaw := kind.locate(f.text)
		if flaw == nil {
			break
		}
		if round >= maxMends || len(f.text) > maxMendBytes || !p.mendOnce(f, kind, flaw) {
			p.report(path, flaw.Line, "yaml-"+flaw.Kind, "yaml-all-off-repair").lose(kind.loses)
			lines := config.Lines(f.text)
			// YAML forbids some bytes even in a comment.
			if f.text = commentedOut(lines, 0, len(lines)); kind.judge(f.text) != nil {
				f.text = ""
			}
			break
		}
	}
	if kind.isPatch && p.needsList(f) && !slices.ContainsFunc(p.findings, func(found *Finding) bool { return found.Path == path && found.Loses != nil }) {
		p.report(path, 0, "patch-empty", "patch-empty-repair")
	}
}

// needsList adds an empty one to a patch file that has none, and says whether it did.
func (*pass) needsList(f *file) bool {
	root, _, flaw := config.ParsePatch(f.text)
	if root == nil && flaw == nil {
		// A mark that ends the document may be all that it holds.
		lines := config.Lines(f.text)
		f.text = config.WithLine(commentedOut(lines, 0, len(lines)), "[]", config.NewlineOf(f.text))
	}
	return root == nil && flaw == nil
}

// locate is judge with the true line. A parser names where it gave up, or where the enclosing block began.
func (d document) locate(text string) *config.Flaw {
	flaw := d.judge(text)
	if flaw == nil || flaw.Kind != config.Broken || len(text) > maxMendBytes {
		return flaw
	}
	lines := config.Lines(text)
	upTo := func(count int) *config.Flaw { return d.judge(strings.Join(lines[:count], "")) }
	end := sort.Search(len(lines), func(count int) bool {
		same := upTo(count)
		return same != nil && *same == *flaw
	})
	flaw.Line = max(end, 1)
	for count := end - 1; count >= max(end-maxLookBack, 0); count-- {
		if before := upTo(count); before == nil || before.Kind != config.Broken {
			flaw.Line = count + 1
			break
		}
	}
	return flaw
}

func (p *pass) mendOnce(f *file, kind document, flaw *config.Flaw) bool {
	takes := func(text string, mustHelp bool) bool {
		if text == f.text {
			return false
		}
		// What a text means is judged only once it parses.
		next := kind.locate(text)
		if mustHelp && next != nil && next.Line <= flaw.Line && (flaw.Kind != config.Broken || next.Kind == config.Broken) {
			return false
		}
		f.text = text
		return true
	}
	lines := config.Lines(f.text)
	for _, slip := range fileSlips {
		if before := f.text; takes(slip.fix(before), slip.code != "yaml-zeros") {
			p.report(f.path, firstDifference(lines, config.Lines(f.text)), slip.code, slip.code+"-repair")
			return true
		}
	}
	at := min(flaw.Line, len(lines)) - 1
	// A line with no space after its colon is text, and the reader fails only on the next.
	for _, at := range []int{at, liveBefore(lines, at)} {
		for _, slip := range kind.slips {
			if at >= 0 && takes(strings.Join(slices.Concat(lines[:at], []string{slip.fix(lines[at])}, lines[at+1:]), ""), true) {
				p.report(f.path, at+1, slip.code, slip.code+"-repair")
				return true
			}
		}
	}
	cause, starts := "yaml-"+flaw.Kind, enclosing(lines, at)
	if flaw.Kind == config.Repeated && flaw.Earlier < flaw.Line && !strings.HasPrefix(strings.TrimSpace(lines[flaw.Earlier-1]), "-") {
		// People add the newer one below.
		if takes(commentedOut(lines, flaw.Earlier-1, blockEnd(lines, flaw.Earlier-1)), false) {
			p.report(f.path, flaw.Line, cause, "yaml-repeated-repair").lose(kind.loses)
			return true
		}
	}
	repair := "yaml-line-off-repair"
	if kind.isPatch {
		starts, repair = wholeEntries(lines, starts), "yaml-entry-off-repair"
	}
	for _, mustHelp := range []bool{true, false} {
		for _, start := range starts {
			if takes(commentedOut(lines, start, max(blockEnd(lines, start), at+1)), mustHelp) {
				p.report(f.path, flaw.Line, cause, repair).lose(kind.loses)
				return true
			}
		}
	}
	return false
}

func firstDifference(a, b []string) int {
	at := 0
	for at < min(len(a), len(b)) && a[at] == b[at] {
		at++
	}
	return at + 1
}

func isLive(line string) bool {
	line = strings.TrimSpace(line)
	return line != "" && line[0] != '#'
}

func liveBefore(lines []string, at int) int {
	at--
	for at >= 0 && !isLive(lines[at]) {
		at--
	}
	return at
}

// levelOf counts a list's item as below a key with the same indentation.
func levelOf(line string) int {
	rest := strings.TrimLeft(line, " \t")
	level := 2 * (len(line) - len(rest))
	if isItem(rest) {
		level++
	}
	return level
}

func isItem(line string) bool {
	return strings.HasPrefix(strings.TrimSpace(line)+" ", "- ")
}

// blockEnd gives the index after a line and all that is indented below it.
func blockEnd(lines []string, start int) int {
	end := start + 1
	for i := end; i < len(lines) && (!isLive(lines[i]) || levelOf(lines[i]) > levelOf(lines[start])); i++ {
		if isLive(lines[i]) {
			end = i + 1
		}
	}
	return end
}

// enclosing gives a line and those that it is indented below, from the inside out.
func enclosing(lines []string, at int) (starts []int) {
	for i := at; i >= 0; i = liveBefore(lines, i) {
		if starts == nil || levelOf(lines[i]) < levelOf(lines[starts[len(starts)-1]]) {
			starts = append(starts, i)
		}
	}
	return starts
}

// wholeEntries leaves the starts of a patch file's entry and of its row. Part of either could mean the opposite.
func wholeEntries(lines []string, starts []int) []int {
	items := slices.DeleteFunc(slices.Clone(starts), func(start int) bool { return !isItem(lines[start]) })
	if len(items) == 0 {
		return starts
	}
	entry := items[len(items)-1]
	if len(items) > 1 && strings.Contains(lines[entry], "insert:") {
		return []int{items[len(items)-2], entry}
	}
	return []int{entry}
}

func commentedOut(lines []string, from, to int) string {
	lines = slices.Clone(lines)
	for i := from; i < to; i++ {
		if isLive(lines[i]) {
			lines[i] = "# " + lines[i]
		}
	}
	return strings.Join(lines, "")
}
