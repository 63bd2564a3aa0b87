package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"dsh-keeper/backend/internal/change"
)

// Over maxFileLines, files with the same outcome share a line for their folder, unless there are only fewFiles of them.
const maxFileLines, fewFiles = 40, 3

// fileLine is one file or, with a count, that many at or below a folder.
type fileLine struct {
	status, effect, source, path, note string
	count                              int
}

// printFileLines keeps a preview readable however many files it has.
func (in *invocation) printFileLines(files []change.File) {
	lines := linesOf(files)
	table := [][]string{{"STATUS", "DOES", "FROM", "FILE", "NOTE"}}
	for _, line := range lines {
		if line.count > 0 {
			line.path = fmt.Sprintf("%s (%d files)", filepath.Join(line.path, "…"), line.count)
		}
		table = append(table, []string{line.status, line.effect, line.source, line.path, line.note})
	}
	// Only a rewind's files have an effect, and a restore's have no source.
	for _, column := range []int{2, 1} {
		isUsed := slices.ContainsFunc(table[1:], func(row []string) bool { return row[column] != "" })
		for i, row := range table {
			if row[column] = cmp.Or(row[column], noValue); !isUsed {
				table[i] = slices.Delete(row, column, column+1)
			}
		}
	}
	_ = printTable(in.stdout, table)
	if len(lines) < len(files) {
		skipped := 0
		for _, file := range files {
			if file.Status == change.Skipped {
				skipped++
			}
		}
		in.say("%d files in all, %d of them skipped. --json lists each one.", len(files), skipped)
	}
}

// linesOf groups by ever higher folders until the lines are few enough.
func linesOf(files []change.File) (lines []fileLine) {
	deepest := 0
	for _, file := range files {
		lines = append(lines, fileLine{file.Status, file.Effect, file.Source, file.Path, text(file.Reason), 0})
		deepest = max(deepest, strings.Count(file.Path, string(filepath.Separator)))
	}
	single := lines
	for depth := deepest; depth > 0 && len(lines) > maxFileLines; depth-- {
		if grouped := groupAt(single, depth); len(grouped) < len(lines) {
			lines = grouped
		}
	}
	return lines
}

func groupAt(single []fileLine, depth int) (lines []fileLine) {
	groupOf := func(line fileLine) fileLine {
		names := strings.SplitAfter(line.path, string(filepath.Separator))
		line.path = strings.Join(names[:min(depth, len(names)-1)], "")
		return line
	}
	counts := map[fileLine]int{}
	for _, line := range single {
		counts[groupOf(line)]++
	}
	shown := map[fileLine]bool{}
	for _, line := range single {
		if group := groupOf(line); counts[group] <= fewFiles {
			lines = append(lines, line)
		} else if !shown[group] {
			shown[group], group.count = true, counts[group]
			lines = append(lines, group)
		}
	}
	return lines
}

// remarksApart takes a rewind's remarks out of its row if there are several, and gives them as sentences.
func remarksApart(items []change.Result) (_ []change.Result, remarks []string) {
	if len(items) != 1 || items[0].Action != "rewind" && items[0].Action != "redo" || items[0].Why == nil || items[0].Why.Cause == nil ||
		items[0].Status != change.Planned && items[0].Status != change.Done {
		return items, nil
	}
	item := items[0]
	for why := item.Why; why != nil; why = why.Cause {
		alone := *why
		alone.Cause = nil
		remarks = append(remarks, alone.Error())
	}
	item.Reason = nil
	return []change.Result{item}, remarks
}
