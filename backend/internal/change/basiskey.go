package change

import (
	"context"
	"encoding/base64"
	"encoding/json"
)

// key is how a Basis gets from a preview to its confirmation, which another process may make.
type key struct {
	ID    string `json:"id"`
	Basis *Basis `json:"basis"`
}

// Key stands for what the user was shown of an item that may be confirmed. It is empty for any other.
func (i *Item) Key() string {
	if i.Basis == nil || i.Status != Planned && !i.Satisfied {
		return ""
	}
	text, _ := json.Marshal(key{i.ID, i.Basis})
	return base64.RawURLEncoding.EncodeToString(text)
}

// confirm leaves in a new plan only the items that were previewed, and whose Basis still holds.
func confirm(ctx context.Context, items []*Item, request Request, keys []string) {
	previewed := make(map[string]*Basis, len(keys))
	for _, encoded := range keys {
		var one key
		if text, err := base64.RawURLEncoding.DecodeString(encoded); err == nil && json.Unmarshal(text, &one) == nil {
			previewed[one.ID] = one.Basis
		}
	}
	for _, item := range items {
		if was := previewed[item.ID]; was == nil {
			item.Reverses = ""
			item.Refuse(errStale.New())
		} else {
			item.requireBasis(ctx, was.withTicks(request))
		}
	}
}

// requireBasis refuses a newly planned item unless it is what the user agreed to earlier.
func (i *Item) requireBasis(ctx context.Context, was *Basis) {
	if i.Status != Planned {
		return
	}
	now := i.Basis
	i.Basis = was
	i.Refuse(i.verify(ctx, now))
}

// withTicks applies the ticks that the user changed after the preview.
func (b Basis) withTicks(request Request) *Basis {
	ticks, ticked := TicksOf(request), map[string]string{}
	for byDefault, files := range map[bool]map[string]string{true: b.Files, false: b.Unticked} {
		for path, hash := range files {
			// An action with no ticks, such as a repair, takes the files that it planned.
			if ticks == nil && byDefault || ticks != nil && ticks.Takes(path, byDefault) {
				ticked[path] = hash
			}
		}
	}
	b.Files, b.Unticked = ticked, nil
	return &b
}
