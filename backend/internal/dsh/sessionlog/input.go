package sessionlog

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// LastInputAt gives the time of the last thing that a person may have typed, or 0. That is more than DSH counts as a
// prompt: `/goal` starts hours of work without one. With an error, it covers what came before the damage.
func LastInputAt(ctx context.Context, path string) (at int64, err error) {
	_, err = Scan(ctx, path, Cursor{}, func(line []byte) error {
		if mayBeTyped(gjson.GetBytes(line, "type").Str, line) {
			at = gjson.GetBytes(line, "time").Int()
		}
		return nil
	})
	return at, err
}

func mayBeTyped(kind string, line []byte) bool {
	switch kind {
	case "user/message":
		return mayBeHuman(gjson.GetBytes(line, "data"))
	case "steering/message":
		return true
	case "agent/inbox/spliced":
		return slices.ContainsFunc(gjson.GetBytes(line, "data.inserted").Array(), mayBeHuman)
	case "command/run":
		return strings.TrimSpace(gjson.GetBytes(line, "data.args").Str) != ""
	}
	return false
}

func mayBeHuman(message gjson.Result) bool {
	source := message.Get("source.kind").Str
	return source == "user" || source == "user-question-reply" || source == ""
}
