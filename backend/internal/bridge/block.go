package bridge

import (
	"fmt"
	"strconv"
	"strings"

	"dsh-keeper/backend/internal/lazy"
)

const (
	beginMarker = "# >>> DSH Keeper bridge"
	endMarker   = "# <<< DSH Keeper bridge"
	// emptyListMarker comments out a bare [], after which no entry may follow.
	emptyListMarker = "# DSH Keeper puts this back: "

	// These notes follow the first marker. They are kept in the file, so that removal needs nothing else.
	createdNote = " (new file)"
	newlineNote = " (newline added)"
)

// guard switches the row off unless the three files that DSH cannot start without are there. It looks from the
// profile's folder, as Node does, so it holds in a home that was moved or copied.
const guard = `(() => { try { return !['package.json', 'index.js', 'client.js'].every((file) => ` +
	`process.getBuiltinModule('node:fs').existsSync(new URL('../node_modules/%s/' + file, ctx.baseUrl))) ` +
	`} catch { return true } })()`

var (
	nameLine    = lazy.Regexp(`(?m)^\s*name: *["']?([\w.-]+)`)
	repairsLine = lazy.Regexp(`\brepairs: *(\d+)`)
)

// block is our part of the patch file.
type block struct {
	name string
	// repairs makes the row differ after a repair, because a running DSH looks only at rows that changed.
	repairs int
	// createdFile and addedNewline say what removal has to undo.
	createdFile, addedNewline bool
}

// lines gives the block without indentation or line endings.
func (b block) lines() []string {
	first := beginMarker
	if b.createdFile {
		first += createdNote
	}
	if b.addedNewline {
		first += newlineNote
	}
	lines := []string{
		first,
		"- insert:",
		"    - id: " + pluginID,
		"      name: " + b.name,
		`      disabled: !!js "` + fmt.Sprintf(guard, b.name) + `"`,
	}
	if b.repairs > 0 {
		lines = append(lines, fmt.Sprintf("      config: { repairs: %d }", b.repairs))
	}
	return append(lines, endMarker)
}

func parseBlock(lines []string) block {
	b := block{createdFile: strings.Contains(lines[0], createdNote), addedNewline: strings.Contains(lines[0], newlineNote)}
	text := strings.Join(lines, "\n")
	if match := nameLine().FindStringSubmatch(text); match != nil {
		b.name = match[1]
	}
	if match := repairsLine().FindStringSubmatch(text); match != nil {
		b.repairs, _ = strconv.Atoi(match[1])
	}
	return b
}
