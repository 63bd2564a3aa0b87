package projcache

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// ofSeveralPieces has three records of a megabyte each.
func ofSeveralPieces(title string) string {
	one := fmt.Sprintf(`{"identity":{},"rows":{"outline":{"val":%q},"title":{"val":%q}}}`, strings.Repeat("x", 1<<20), title)
	return `{"tables":{"sessions":{"a":` + one + `,"b":` + one + `,"c":` + one + `}}}`
}

// saveAsDSH renames once, as Node does. On Windows that fails if the file is open.
func saveAsDSH(t *testing.T, path, text string) {
	require.NoError(t, os.WriteFile(path+".new", []byte(text), 0o600))
	require.NoError(t, os.Rename(path+".new", path))
}

func TestDSHCanReplaceTheSingleFileWhileItIsParsed(t *testing.T) {
	path := homeWith(t, map[string]string{"session_projcache.json": ofSeveralPieces("old")}).CacheFile()
	var titles []string
	read := func(saves int) error {
		return untilUnchanged(path, func() error {
			titles = nil
			return walk(path, walker{record: func(id string, decoder *jsontext.Decoder) error {
				var one Record
				_, err := one.parse(decoder)
				if titles = append(titles, one.Title); id == "a" && saves > 0 {
					saveAsDSH(t, path, ofSeveralPieces(strings.Repeat("n", saves)))
					saves--
				}
				return err
			}})
		})
	}
	require.NoError(t, read(1))
	assert.Equal(t, []string{"n", "n", "n"}, titles, "no mixture of two files")
	assert.Equal(t, "cache-kept-changing", wording.Of(read(readTries)).Code)
}

func TestACutOrSpoiledFileIsBrokenWhereverThatHappens(t *testing.T) {
	path := homeWith(t, map[string]string{"session_projcache.json": single}).CacheFile()
	own := `{"version":7,"record":` + record + `}`
	for at := range len(single) {
		for _, text := range []string{single[:at], single[:at] + "\x00" + single[at:], single + single[at:]} {
			require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
			_, err := ReadSingle(path)
			require.ErrorIs(t, err, ErrBroken, text)
		}
	}
	for at := range len(own) {
		assert.False(t, new(Record).parseFile([]byte(own[:at])), own[:at])
		assert.False(t, new(Record).parseFile([]byte(own+own[at:])), own[at:])
	}
}

func TestARecordIsReadHoweverItIsSpelled(t *testing.T) {
	const odd = `{ "rows" : {"ti\u0074le": {"seq": 4, "val": "t"}, "goal": null}, "identity": {"createdAt": 5} }`
	home := homeWith(t, map[string]string{"session_projcache.json": `{"tables":{"sessions":{"a":  ` + odd + ` ,"b":7,"c":{"rows":[]}}}}`})
	records, err := ReadSingle(home.CacheFile())
	require.NoError(t, err)
	want := Record{ID: "a", Path: home.CacheFile(), Stamp: fsx.StampOf(home.CacheFile()), Shared: true, Bytes: int64(len(odd)), CreatedAt: 5, Title: "t", usable: true}
	assert.Equal(t, &want, records["a"])
	assert.False(t, records["b"].usable || records["c"].usable)
}

func TestOnlyARecordThatFitsDSHsSchemaIsWellFormed(t *testing.T) {
	assert.True(t, Copy{Data: []byte(record)}.isWellFormed())
	for _, edit := range [][2]string{
		{`:5`, `:5.5`}, {`:5`, `:-5`}, {`:5`, `:1e99`}, {`"/p"`, `null`}, {`"/p"`, `"/p","isSeeded":1`}, {`"/p"`, `"/p","cwd":1`},
		{`"ver":1,`, ``}, {`"seq":2`, `"seq":-2`}, {`"val"`, `"value"`}, {`"rows":{`, `"rows":{"x":1,`},
	} {
		assert.False(t, Copy{Data: []byte(strings.Replace(record, edit[0], edit[1], 1))}.isWellFormed(), edit)
	}
}
