package rollback

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAMergeKeepsOtherLinesAndNeverGuesses(t *testing.T) {
	t.Parallel()
	const conflict = "conflict"
	for name, c := range map[string]struct{ left, now, old, want string }{
		"far apart":                 {"A,b,c,d,", "A,b,c,mine,", "a,b,c,d,", "a,b,c,mine,"},
		"the next line":             {"A,b,", "A,mine,", "a,b,", "a,mine,"},
		"added below":               {"a,B,", "a,B,mine,", "a,b,", "a,b,mine,"},
		"CRLF":                      {"A\r,b\r,", "A\r,mine\r,", "a\r,b\r,", "a\r,mine\r,"},
		"a mark that DSH dropped":   {"a,B,", "mine,a,B,", "\ufeffa,b,", "\ufeffmine,a,b,"},
		"taken out already":         {"A,b,c,", "a,b,mine,", "a,b,c,", "a,b,mine,"},
		"the same line":             {"A,b,", "mine,b,", "a,b,", conflict},
		"inside an added block":     {"a,X,Y,b,", "a,X,mine,Y,b,", "a,b,", conflict},
		"overlapping removals":      {"a,X,Y,b,c,", "a,X,c,", "a,b,c,", conflict},
		"two lines at one place":    {"a,c,", "a,mine,c,", "a,b,c,", conflict},
		"a line that would double":  {"a,c,", "a,b,mine,", "a,b,c,", conflict},
		"lines that would run into": {"a,B,", "a,B,mine,", "a,b", conflict},
		"not text":                  {"A,b,\x00", "A,mine,\x00", "a,b,\x00", conflict},
	} {
		file := func(text string) Content { return fileWith(strings.ReplaceAll(text, ",", "\n"), 0) }
		got := conflict
		if merged, fits := merge(file(c.left), file(c.now), file(c.old)); fits {
			data, _ := merged.Bytes()
			got = strings.ReplaceAll(string(data), "\n", ",")
		}
		assert.Equal(t, c.want, got, name)
	}
}

func TestARevisionThatARollbackTookOutIsNotTakenOutAgain(t *testing.T) {
	t.Parallel()
	for now, history := range map[string][]string{
		"a,},mine,,},b,":  {"a,},,},b,", "a,},,},},b,"},
		"a,b,c,mine,d,e,": {"a,b,c,d,e,", "a\r,b\r,", "a,b,"},
	} {
		file := func(text string) Content { return fileWith(strings.ReplaceAll(text, ",", "\n"), 0) }
		var changes trail
		for i, after := range history[1:] {
			changes.revisions = append(changes.revisions, &revision{before: file(history[i]), after: file(after)})
		}
		then := changes.undo(file(now), earlierRollback{})
		assert.True(t, then.conflict || then.Is(file(now)), now)
	}
}
