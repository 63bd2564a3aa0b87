package rules

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/fsx"
)

func TestParseAgreesWithTheStandardLibrary(t *testing.T) {
	sound := []byte(`{"a":[1,-0.5e3,true,null,[],{}], "文字":"a long text\n with \"quotes\", \\ and \u00e9 in it","b":{"c":{"d":10}},"n":[10,0,7],"s":["a","\n",""]}`)
	const alphabet = "{}[]\",:\\ \t\x00\x1f\x7f\xa2\xdcu0e.-tn"
	random, accepted := rand.New(rand.NewPCG(1, 2)), 0
	var doc document
	for range 50_000 {
		line := bytes.Clone(sound)
		for range random.IntN(3) {
			if at := random.IntN(len(line)); random.IntN(3) == 0 {
				line = append(line[:at], line[min(at+1+random.IntN(4), len(line)):]...)
			} else {
				line[at] = alphabet[random.IntN(len(alphabet))]
			}
		}
		root, ok := doc.parse(line)
		require.Equal(t, json.Valid(line) && gjson.ParseBytes(line).IsObject(), ok, "%q", line)
		if ok {
			accepted++
			require.Equal(t, gjson.GetBytes(line, "b.c").Raw, string(root.get("b").get("c").raw()), "%q", line)
			for _, key := range []string{"a", "n", "s"} {
				if list := gjson.GetBytes(line, key); list.IsArray() && bytes.Count(line, []byte(`"`+key+`":`)) == 1 {
					requireMembers(t, list.Array(), root.get(key))
				}
			}
		}
	}
	require.Greater(t, accepted, 10_000)
}

func requireMembers(t *testing.T, wanted []gjson.Result, list value) {
	t.Helper()
	require.Equal(t, len(wanted), list.length())
	for member := range list.members {
		require.Equal(t, wanted[0].Raw, string(member.raw()))
		wanted = wanted[1:]
	}
	require.Empty(t, wanted)
}

func TestParseTakesTheLastOfEqualKeysAndNoMoreThanTheDepthLimit(t *testing.T) {
	var doc document
	root, ok := doc.parse([]byte(`{"seq":1,"list":[4,5],"seq":2,"type":"\u0074urn"}`))
	require.True(t, ok)
	require.Equal(t, 2, root.get("seq").count())
	require.True(t, root.get("type").is("turn"))
	require.Equal(t, "list.0", root.get("list").first().path())

	for depth, wanted := range map[int]bool{fsx.MaxDepth: true, fsx.MaxDepth + 1: false} {
		_, ok := doc.parse([]byte(`{"a":` + strings.Repeat("[", depth-1) + "1" + strings.Repeat("]", depth-1) + "}"))
		require.Equal(t, wanted, ok, depth)
	}
}
