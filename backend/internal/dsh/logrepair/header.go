package logrepair

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"hash/maphash"
	"strings"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/dsh/sessionlog"
)

// Identity is what only a header says.
type Identity struct {
	ID, Cwd, Parent, Preset string
	// CreatedAt is 0 if it is not known.
	CreatedAt int64
	// Depth counts the subagents from the conversation that a person started down to this one.
	Depth int
	// SeedLength counts the events that a fork of format 0 or 1 inherited.
	SeedLength int
}

// Clues are what a log's events say of where it came from.
type Clues struct {
	Subagent bool
	// seedEnds are its end-seed events, which follow a fork's inheritance and also every resume.
	seedEnds []seedEnd
	// task is its first own input, which for a subagent is what its parent asked.
	task string
	// inheritedEnds counts the seedEnds before its descriptor, all of which a subagent inherited.
	inheritedEnds int
}

type seedEnd struct {
	seq  int
	time int64
	// before is the hash of the line before it.
	before uint64
}

func (r *Report) collectClues(kind string, line []byte, own row) {
	switch {
	case kind == "session/end-seed" && len(r.rows) > 0:
		r.seedEnds = append(r.seedEnds, seedEnd{own.seq, event.Time(kind, line), r.rows[len(r.rows)-1].hash})
		if event.IsCut(kind, line) {
			r.Subagent = false
		}
	case kind == "subagent/descriptor":
		r.Subagent, r.inheritedEnds, r.task = true, len(r.seedEnds), ""
	case r.Subagent && r.task == "" && event.IsInput(kind):
		r.task = event.InputOf(kind, line).Text()
	}
}

// Trace fills in a log's parent and inheritance from other conversations' logs, and else from its own events.
func (r *Report) Trace(ctx context.Context, own Identity, others []string) Identity {
	if r.Subagent || len(r.seedEnds) > 0 {
		for _, other := range others {
			r.compareWith(ctx, other, &own)
		}
	}
	if r.Subagent {
		own.Depth = max(own.Depth, 1)
	}
	for at, each := range r.seedEnds {
		// Inherited events are older than the conversation.
		isFirstOwn := own.CreatedAt > r.FirstTime && each.time >= own.CreatedAt
		if own.SeedLength == 0 && (isFirstOwn || r.Subagent && at+1 == r.inheritedEnds) {
			own.SeedLength = each.seq
		}
	}
	return own
}

var errNotParent = errors.New("that log cannot be its parent")

// compareWith takes another log for the parent if it started this subagent, or itself wrote the event before a seedEnd.
func (r *Report) compareWith(ctx context.Context, path string, own *Identity) {
	var header gjson.Result
	var seed event.Seed
	var started bool
	var shared int
	_, _ = sessionlog.Scan(ctx, path, sessionlog.Cursor{}, func(line []byte) error {
		kind := event.Type(line)
		if seed.Add(kind, line) {
			started, shared = false, 0
		}
		if kind == event.Header {
			if header = gjson.Parse(string(line)); header.Get("id").Str == own.ID || header.Get("parentSession").Str == own.ID {
				return errNotParent
			}
		}
		if !seed.Inherits(kind, line) {
			started = started || r.Subagent && r.isStartedBy(kind, line, own.ID)
			hash := maphash.Bytes(hashSeed, line)
			for _, each := range r.seedEnds {
				if each.before == hash {
					shared = each.seq
				}
			}
		}
		return nil
	})
	if started || shared > own.SeedLength && !r.Subagent {
		own.Parent, own.Preset = header.Get("id").Str, header.Get("agentPreset").Str
		own.SeedLength = shared
	}
	if started {
		own.Depth = int(header.Get("delegationDepth").Int()) + 1
	}
}

// isStartedBy goes by a catalog entry or, as DSH 0.1 keeps none, by a call with the task that was made just before.
func (r *Report) isStartedBy(kind string, line []byte, id string) bool {
	const maxStartDelay = 60_000
	if kind == "subagent/catalog" {
		return gjson.GetBytes(line, "data.childId").Str == id
	}
	if !event.IsCall(kind) || r.task == "" {
		return false
	}
	startedAt := r.FirstTime
	if r.inheritedEnds > 0 {
		startedAt = r.seedEnds[r.inheritedEnds-1].time
	}
	waited := startedAt - event.Time(kind, line)
	prompt := gjson.Get(event.CallOf(line).Arguments.String(), "prompt").Str
	return waited >= 0 && waited < maxStartDelay && prompt != "" && strings.Contains(r.task, prompt)
}

// RebuildHeader makes a header for a log that has lost its own. With no time of creation, it takes its first own event's.
func (r *Report) RebuildHeader(own Identity) []byte {
	header := struct {
		Type       string `json:"type"`
		Version    int    `json:"version"`
		ID         string `json:"id"`
		CreatedAt  int64  `json:"createdAt"`
		Cwd        string `json:"cwd,omitempty"`
		Parent     string `json:"parentSession,omitempty"`
		SeedLength int    `json:"seedLength,omitempty"`
		Origin     string `json:"origin,omitempty"`
		IsSeeded   *bool  `json:"isSeeded,omitempty"`
		Depth      int    `json:"delegationDepth"`
		Preset     string `json:"agentPreset,omitempty"`
	}{
		Type: event.Header, Version: r.Format, ID: own.ID, CreatedAt: max(r.FirstTime, 0), Cwd: own.Cwd, Parent: own.Parent,
		Depth: own.Depth, Preset: own.Preset,
	}
	for _, each := range r.seedEnds {
		if each.seq == own.SeedLength {
			header.CreatedAt = each.time
		}
	}
	if header.CreatedAt = cmp.Or(own.CreatedAt, header.CreatedAt); r.Format >= 2 {
		header.IsSeeded = new(r.cuts > 0)
	} else {
		header.SeedLength = own.SeedLength
	}
	if r.Subagent {
		header.Origin = sessionlog.OriginSubagent
	}
	line, _ := json.Marshal(header)
	return line
}
