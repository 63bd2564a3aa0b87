package cli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/mattn/go-runewidth"
	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/system/console"
	"dsh-keeper/backend/internal/system/sheet"
	"dsh-keeper/backend/internal/wording"
)

const (
	noValue       = "-"
	maxTitleWidth = 48
)

// tell writes one line to standard error. Titles and paths are untrusted, so all that reaches a terminal is cleaned.
func (in *invocation) tell(format string, values ...any) {
	_, _ = fmt.Fprintln(in.stderr, sheet.OneLine(fmt.Sprintf(format, values...)))
}

// say writes one line of a result.
func (in *invocation) say(format string, values ...any) {
	_, _ = fmt.Fprintln(in.stdout, sheet.OneLine(fmt.Sprintf(format, values...)))
}

// jsonOutput is where all JSON goes, also what is written in pieces.
func (in *invocation) jsonOutput() io.Writer { return console.ForJSON(in.stdout) }

func (in *invocation) printJSON(value any) error {
	encoder := json.NewEncoder(in.jsonOutput())
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// printLine prints a value as JSON, or else the line that stands for it.
func (in *invocation) printLine(value any, line string) error {
	if in.json {
		return in.printJSON(value)
	}
	_, err := fmt.Fprintln(in.stdout, sheet.OneLine(line))
	return err
}

func (in *invocation) warn(problems []*wording.Reason) {
	for _, problem := range problems {
		in.tell("warning: %s", problem)
	}
}

// listing says how to print a list: under key in JSON, or else as a table.
type listing[T any] struct {
	key      string
	captions string
	cells    func(T) []string
	empty    string
}

// command makes a command that prints the list.
func (l listing[T]) command(in *invocation, use, short string, read func(context.Context) ([]T, error)) *cobra.Command {
	return in.command(use, short, cobra.NoArgs, func(ctx context.Context, _ []string) error {
		rows, err := read(ctx)
		if err != nil {
			return err
		}
		return l.print(in, rows)
	})
}

func (l listing[T]) print(in *invocation, rows []T) error {
	if in.json {
		return in.printJSON(map[string]any{l.key: rows})
	}
	if len(rows) == 0 {
		_, err := fmt.Fprintln(in.stdout, l.empty)
		return err
	}
	table := make([][]string, 1+len(rows))
	table[0] = strings.Fields(l.captions)
	_ = fsx.OnAllCores(context.Background(), len(rows), func(i int) { table[1+i] = l.cells(rows[i]) })
	return printTable(in.stdout, table)
}

// printTable aligns by display width, which tabwriter gets wrong for Chinese.
func printTable(out io.Writer, table [][]string) error {
	columns := len(table[0])
	widths, cellWidths := make([]int, columns), make([]int, len(table)*columns)
	_ = fsx.OnAllCores(context.Background(), len(table), func(line int) {
		for i, cell := range table[line] {
			table[line][i] = sheet.OneLine(cell)
			cellWidths[line*columns+i] = widthOf(table[line][i])
		}
	})
	for at, width := range cellWidths {
		widths[at%columns] = max(widths[at%columns], width)
	}
	buffered := bufio.NewWriterSize(out, 64<<10)
	var text []byte
	for line, row := range table {
		text = text[:0]
		for i, cell := range row {
			text = append(append(text, cell...), strings.Repeat(" ", widths[i]-cellWidths[line*columns+i]+2)...)
		}
		text = append(bytes.TrimRight(text, " "), '\n')
		// Flush gives the first error.
		_, _ = buffered.Write(text)
	}
	return buffered.Flush()
}

// widthOf measures ASCII and common Chinese itself, since runewidth first fills a table of 2 MB for anything but ASCII.
func widthOf(line string) (width int) {
	for _, r := range line {
		switch {
		case r >= ' ' && r <= '~':
			width++
		case r >= '一' && r <= '鿿', r == '、', r == '。', r >= '！' && r <= '～':
			width += 2
		default:
			return runewidth.StringWidth(line)
		}
	}
	return width
}

func text(value *string) string {
	if value == nil {
		return noValue
	}
	return *value
}

func title(value *string) string {
	if short := text(value); widthOf(short) <= maxTitleWidth {
		return short
	}
	return runewidth.Truncate(*value, maxTitleWidth, "…")
}

func size(bytes int64) string { return humanize.Bytes(uint64(max(bytes, 0))) }

func date(at *int64) string {
	if at == nil {
		return noValue
	}
	return time.UnixMilli(*at).Format("2006-01-02 15:04")
}

func age(since *int64) string {
	if since == nil {
		return noValue
	}
	switch idle := max(time.Since(time.UnixMilli(*since)), 0); {
	case idle < time.Hour:
		return fmt.Sprintf("%dm", idle/time.Minute)
	case idle < 2*day:
		return fmt.Sprintf("%dh", idle/time.Hour)
	default:
		return fmt.Sprintf("%dd", idle/day)
	}
}

// progress draws a bar on a terminal, which goes away when the work is done.
func (in *invocation) progress(work string) change.Progress {
	terminal, isFile := in.stderr.(*os.File)
	if !isFile || !term.IsTerminal(int(terminal.Fd())) {
		return func(int, int) {}
	}
	var mutex sync.Mutex
	var bar *progressbar.ProgressBar
	return func(done, total int) {
		mutex.Lock()
		defer mutex.Unlock()
		if bar == nil || bar.GetMax() != total || bar.IsFinished() && done < total/2 {
			bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(terminal), progressbar.OptionSetDescription(work),
				progressbar.OptionShowCount(), progressbar.OptionClearOnFinish(), progressbar.OptionThrottle(100*time.Millisecond))
		}
		_ = bar.Set(done)
	}
}
