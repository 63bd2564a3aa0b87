// Package mend finds what keeps DSH from loading or continuing one log, and writes the log without it.
// It makes up no message and no tool result, and cuts off no later turn.
package mend

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/dsh/surface"
)

const maxUnknownTypes = 20

var errUnsound = errors.New("the log needs a closer look")

// IsSound reads a log once, as DSH would, and says whether there is nothing to report. It is the fast path of Examine.
// Observe, unless nil, hears each line with its type, the header too. Of a sound log it has heard them all.
func IsSound(ctx context.Context, path string, observe func(kind string, line []byte)) bool {
	var fold surface.Fold
	_, err := sessionlog.Scan(ctx, path, sessionlog.Cursor{}, func(line []byte) error {
		kind := gjson.GetBytes(line, "type").Str
		if !gjson.ValidBytes(line) || isUnknown(kind, line) || kind == "session" && fold.ID != "" {
			return errUnsound
		}
		if strings.HasSuffix(kind, "/message") && fold.Mend(kind, line) != nil || fold.Add(line).Repeat {
			return errUnsound
		}
		if observe != nil {
			observe(kind, line)
		}
		return fold.Flaw
	})
	return err == nil && len(fold.Orphans()) == 0
}

func isUnknown(kind string, line []byte) bool {
	return !knownTypes[kind] && !gjson.GetBytes(line, "ignorable").Bool()
}

func (r *Report) noteUnknown(kind string) {
	if kind = strconv.Quote(kind[:min(len(kind), 80)]); len(r.Unknown) < maxUnknownTypes && !slices.Contains(r.Unknown, kind) {
		r.Unknown = append(r.Unknown, kind)
	}
}
