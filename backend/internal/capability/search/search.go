// Package search finds conversations by what was said in them. It scans the text that the index extracted.
package search

import (
	"cmp"
	"context"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/store/index"
)

// Query says what to find. A conversation matches when it holds every word, in whichever of its texts.
type Query struct {
	Text string
	// Limit is 0 for all.
	Limit int
	// Files adds the paths of changed files. Tools adds those, tool calls and their output, for which it reads the logs.
	Files, Tools bool
}

// Hit is a conversation, with the text in it that holds most of the words.
type Hit struct {
	*catalog.Conversation
	Kind index.Kind
	// Turn is 0 for a title.
	Turn           int
	Snippet, Named []Part
}

// Result has the best hits first: those with all words in the title, then in one message, then the rest, and last
// those that only the tools' texts complete. Within each, subagents follow the others, and the order given holds.
type Result struct {
	Hits []Hit
	// More says that the limit left some out.
	More bool
	index.Coverage
}

// Find searches these conversations.
func Find(ctx context.Context, store *index.Index, among []*catalog.Conversation, query Query, how index.Reading) (Result, error) {
	words, err := parse(query.Text)
	if err != nil {
		return Result{}, err
	}
	among, logs := catalog.IndexedLogs(among)
	matches := make([]*match, len(among))
	var title index.Passage
	for i, c := range among {
		title.Set(c.Title)
		titled := words.in(title.Folded, words.all())
		matches[i] = &match{Conversation: c, words: words, titled: titled, found: titled}
	}
	_, coverage, err := store.Read(ctx, logs, how, func(log int, block *index.Block) bool {
		return matches[log].takeBlock(block, query.Files || query.Tools)
	})
	if err != nil {
		return Result{}, err
	}
	slices.SortStableFunc(matches, func(a, b *match) int { return cmp.Compare(a.rank(), b.rank()) })
	if query.Tools {
		scanTools(ctx, matches, query.Limit)
	}
	result := Result{Coverage: coverage}
	for _, m := range matches {
		if !m.isHit() {
			continue
		}
		if result.More = query.Limit > 0 && len(result.Hits) == query.Limit; result.More {
			break
		}
		result.Hits = append(result.Hits, m.hit())
	}
	return result, ctx.Err()
}

// match is what one conversation has shown so far.
type match struct {
	*catalog.Conversation
	words words
	// titled are the words in its title, best those in its best passage, and found those in any text.
	titled, best, found set

	kind    index.Kind
	turn    int
	excerpt string
}

func (m *match) isHit() bool { return m.found == m.words.all() }

// takeBlock says whether a later block could be better.
func (m *match) takeBlock(block *index.Block, withFiles bool) bool {
	present := m.words.in(block.Text, m.words.all())
	if present&^m.found == 0 && present.count() <= m.best.count() {
		return true
	}
	for passage := range block.Passages() {
		if withFiles || passage.Kind != index.File {
			m.take(passage, present)
		}
		if m.best == present {
			break
		}
	}
	return m.best != m.words.all()
}

func (m *match) take(passage *index.Passage, some set) {
	held := m.words.in(passage.Folded, some)
	m.found |= held
	// Of two as good, the one that shows what the title does not is better.
	if cmp.Or(held.count()-m.best.count(), (held&^m.titled).count()-(m.best&^m.titled).count()) > 0 {
		m.best, m.kind, m.turn, m.excerpt = held, passage.Kind, passage.Turn, m.words.excerpt(passage)
	}
}

func (m *match) rank() int {
	all := m.words.all()
	rank := 2 * slices.Index([]set{m.titled, m.best, m.found, all}, all)
	if m.IsSubagent() {
		rank++
	}
	return rank
}

func (m *match) hit() Hit {
	hit := Hit{Conversation: m.Conversation, Kind: index.Title, Named: m.words.highlight(m.Title)}
	if hit.Snippet = hit.Named; m.best == m.words.all() || m.titled != m.words.all() {
		hit.Kind, hit.Turn, hit.Snippet = m.kind, m.turn, m.words.highlight(m.excerpt)
	}
	return hit
}
