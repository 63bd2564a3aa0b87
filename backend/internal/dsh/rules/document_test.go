package rules

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

func TestParseAgreesWithTheStandardLibrary(t *testing.T) {
	sound := []byte(`{"a":[1,-0.5e3,true,null,[],{}], "文字":"a long text\n with \"quotes\", \\ and \u00e9 in it","b":{"c":{"d":10}}}`)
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
		}
	}
	require.Greater(t, accepted, 10_000)
}
