package conversations

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/jsonx"
)

// Pool says what an id is the id of.
type Pool int

// The pools that Resolve looks in.
const (
	PoolConversations Pool = iota
	PoolFindings
	PoolBin
	PoolQueue
	// PoolDamage takes a conversation, or a damaged finding's path.
	PoolDamage
)

// Resolve turns ids as people type them into whole ones: the unique start of one will do, with or without "session-".
// One that matches nothing stays as it is. Requests take only whole ids, so a vanished id can never pick a longer one.
func (s *Service) Resolve(ctx context.Context, pool Pool, typed []string) ([]string, error) {
	if len(typed) == 0 {
		return nil, nil
	}
	known, aliases, err := s.pool(ctx, pool)
	if err != nil {
		return nil, err
	}
	slices.Sort(known)
	known = slices.Compact(known)
	ids := make([]string, len(typed))
	for i, text := range typed {
		path, _ := filepath.Abs(text)
		text = cmp.Or(aliases[text], aliases[path], text)
		if ids[i], err = catalog.MatchID(known, strings.TrimSpace(text)); err != nil {
			return nil, err
		}
	}
	return ids, nil
}

// ResolveReadable gives the id that the viewer takes: a conversation's or, if the home has no such one, that of its bin entry.
func (s *Service) ResolveReadable(ctx context.Context, typed string) (string, error) {
	ids, err := s.Resolve(ctx, PoolConversations, []string{typed})
	if err != nil {
		return "", err
	}
	entries, _ := s.Catalog.Bin()
	if s.Catalog.Last().Find(ids[0]) != nil || len(entries) == 0 {
		return ids[0], nil
	}
	if ids, err = s.Resolve(ctx, PoolBin, ids); err != nil {
		return "", err
	}
	for _, entry := range entries {
		if entry.ID == ids[0] && s.Catalog.InBin(entry.Entry) != nil {
			return entry.Entry, nil
		}
	}
	return ids[0], nil
}

func (s *Service) pool(ctx context.Context, pool Pool) (ids []string, aliases map[string]string, err error) {
	switch pool {
	case PoolFindings:
		findings, err := s.Findings(ctx)
		aliases = map[string]string{}
		for _, finding := range findings {
			if finding.ID != nil {
				ids = append(ids, *finding.ID)
			}
			// Not a ghost's path, which many may share.
			if finding.Kind == "leftover" {
				aliases[finding.Path] = *finding.ID
			}
		}
		return ids, aliases, err
	case PoolDamage:
		findings, err := s.Findings(ctx)
		if err != nil {
			return nil, nil, err
		}
		aliases = map[string]string{}
		for _, c := range s.Catalog.Last().Conversations {
			ids, aliases[c.Log], aliases[c.Dir] = append(ids, c.ID), c.ID, c.ID
		}
		for _, finding := range findings {
			if finding.Kind == catalog.Damaged {
				ids, aliases[finding.Path] = append(ids, *finding.ID), *finding.ID
			}
		}
		return ids, aliases, err
	case PoolBin:
		entries, err := s.Catalog.Bin()
		for _, entry := range entries {
			ids = append(ids, entry.Entry, entry.ID)
		}
		return ids, nil, err
	case PoolQueue:
		queue, err := s.StoredQueue()
		for _, waiting := range queue.Items {
			ids = append(ids, waiting.Item, waiting.ID)
		}
		return ids, nil, err
	}
	view, err := s.Catalog.View(ctx)
	if err != nil {
		return nil, nil, err
	}
	return jsonx.List(view.Conversations, func(c *catalog.Conversation) string { return c.ID }), nil, nil
}
