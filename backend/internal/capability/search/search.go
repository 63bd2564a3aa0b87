// Package search finds conversations by what was said in them. It scans the text that the index extracted.
package search

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/index"
)

// Request says what to find, and where. A conversation matches when it holds every word, in whichever of its texts.
type Request struct {
	Text string `json:"text"`
	// Limit is 0 for all.
	Limit int `json:"limit"`
	// Files adds the paths of changed files. Tools adds those, tool calls and their output, for which it reads the logs.
	Files bool `json:"files"`
	Tools bool `json:"tools"`
	// Workspace is a workspace's title, id or folder.
	Workspace string `json:"workspace"`
	Favorites bool   `json:"favorites"`
	// Since and Until keep the conversations that were in use between them. Either may be 0.
	Since int64 `json:"since"`
	Until int64 `json:"until"`
	// NoWait answers from what is indexed, rather than wait long for the rest.
	NoWait bool `json:"noWait"`
}

// Hit is a conversation that holds every word.
type Hit struct {
	ID    string  `json:"id"`
	Title *string `json:"title"`
	// Turn is null when the snippet is the title, the tags or the note.
	Turn    *int   `json:"turn"`
	Snippet string `json:"snippet"`

	// Kind is what the snippet is from: title, tag, note, prompt, reply, file or tool.
	Kind string `json:"kind"`
	// TitleParts and SnippetParts are those texts, split where the matches start and end.
	TitleParts   []Part `json:"titleParts"`
	SnippetParts []Part `json:"snippetParts"`
	// Fork says that the conversation began as a copy of another, and Inherited that the snippet is from that copy.
	Fork      bool `json:"fork"`
	Inherited bool `json:"inherited"`
	// Root is the conversation at the top when ID is a subagent, and otherwise ID. The marks are Root's.
	Root           string  `json:"root"`
	Workspace      *string `json:"workspace"`
	Archived       bool    `json:"archived"`
	Favorite       bool    `json:"favorite"`
	LastActivityAt *int64  `json:"lastActivityAt"`
	// Tags are its own.
	Tags []string `json:"tags"`
}

// Result has the best hits first: those with all words in the title, then in that with the tags and the note, then in
// one message, then the rest, and last those that only the tools' texts complete. Within each, subagents follow the
// others, and the latest come first.
type Result struct {
	Hits []Hit `json:"hits"`
	// More says that the limit left some out.
	More     bool           `json:"more"`
	Coverage index.Coverage `json:"coverage"`
}

// Find brings the index up to date, and finds conversations by what was said in them.
func (s *Service) Find(ctx context.Context, request Request) (result Result, err error) {
	result.Hits = []Hit{}
	result.Coverage, err = s.Consult(ctx, request.Workspace, request.NoWait, func(view *catalog.View, inWorkspace func(*catalog.Conversation) bool, how index.Reading) (index.Coverage, error) {
		among := slices.DeleteFunc(slices.Clone(view.Conversations), func(c *catalog.Conversation) bool {
			return !inWorkspace(c.Root()) || request.leavesOut(c)
		})
		return result.fill(ctx, s.Index, among, request, how)
	})
	return result, err
}

// FindWithTicket is a Find that Cancel can stop.
func (s *Service) FindWithTicket(ctx context.Context, ticket int, request Request) (Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.searches.Store(ticket, cancel)
	defer s.searches.Delete(ticket)
	return s.Find(ctx, request)
}

// Cancel does nothing if that search is over.
func (s *Service) Cancel(ticket int) {
	running, _ := s.searches.Load(ticket)
	if cancel, found := running.(context.CancelFunc); found {
		cancel()
	}
}

func (r Request) leavesOut(c *catalog.Conversation) bool {
	return r.Favorites && !c.Favorite && !c.Root().Favorite || c.LastActivityAt() < r.Since || r.Until != 0 && c.Header.CreatedAt >= r.Until
}

func (result *Result) fill(ctx context.Context, store *index.Index, among []*catalog.Conversation, query Request, how index.Reading) (index.Coverage, error) {
	words, err := parse(query.Text)
	if err != nil {
		return index.Coverage{}, err
	}
	among, logs := catalog.IndexedLogs(among)
	matches := make([]*match, len(among))
	var title index.Passage
	for i, c := range among {
		title.Set(c.Title)
		titled := words.in(title.Folded, words.all())
		matches[i] = &match{Conversation: c, words: words, titled: titled, found: titled}
		matches[i].takeLabels()
	}
	_, coverage, err := store.Read(ctx, logs, how, func(log int, block *index.Block) bool {
		return matches[log].takeBlock(block, query.Files || query.Tools)
	})
	if err != nil {
		return index.Coverage{}, err
	}
	slices.SortStableFunc(matches, func(a, b *match) int { return cmp.Compare(a.rank(), b.rank()) })
	if query.Tools {
		scanTools(ctx, matches, max(query.Limit, 0))
	}
	for _, m := range matches {
		if !m.isHit() {
			continue
		}
		if result.More = query.Limit > 0 && len(result.Hits) == query.Limit; result.More {
			break
		}
		result.Hits = append(result.Hits, m.hit())
	}
	return coverage, ctx.Err()
}

// match is what one conversation has shown so far.
type match struct {
	*catalog.Conversation
	words words
	// titled are the words in its title, best those in its best passage, and found those in any text.
	titled, best, found set
	// labelled are those in its title, tags and note.
	labelled set

	kind    index.Kind
	turn    int
	excerpt string
	// inherited says that the best passage is a copy, which one of the fork's own that is as good replaces.
	inherited bool
}

// hasBest says that no passage with just these words could be better.
func (m *match) hasBest(some set) bool { return m.best == some && !m.inherited }

func (m *match) isHit() bool { return m.found == m.words.all() }

func (m *match) takeLabels() {
	var passage index.Passage
	if labels := m.Labels; !labels.IsEmpty() {
		for i, text := range []string{strings.Join(labels.Tags, ", "), labels.Note} {
			passage.Kind = index.Tag + index.Kind(i)
			passage.Set(text)
			m.take(&passage, m.words.all())
		}
	}
	m.labelled = m.found
}

// takeBlock says whether a later block could be better.
func (m *match) takeBlock(block *index.Block, withFiles bool) bool {
	present := m.words.in(block.Text, m.words.all())
	if present&^m.found == 0 && (present.count() < m.best.count() || present.count() == m.best.count() && !m.inherited) {
		return true
	}
	for passage := range block.Passages() {
		if withFiles || passage.Kind != index.File {
			m.take(passage, present)
		}
		if m.hasBest(present) {
			break
		}
	}
	return !m.hasBest(m.words.all())
}

func (m *match) take(passage *index.Passage, some set) {
	held := m.words.in(passage.Folded, some)
	m.found |= held
	// Of two as good, the one that shows what the title does not is better.
	lead := cmp.Or(held.count()-m.best.count(), (held&^m.titled).count()-(m.best&^m.titled).count())
	if lead > 0 || lead == 0 && m.inherited && !passage.Inherited {
		m.best, m.kind, m.turn, m.excerpt, m.inherited = held, passage.Kind, passage.Turn, m.words.excerpt(passage), passage.Inherited
	}
}

func (m *match) rank() int {
	all := m.words.all()
	rank := 2 * slices.Index([]set{m.titled, m.labelled, m.best, m.found, all}, all)
	if m.IsSubagent() {
		rank++
	}
	return rank
}

func (m *match) hit() Hit {
	root, title := m.Root(), m.words.highlight(m.Title)
	hit := Hit{
		ID: m.ID, Title: jsonx.OrNull(m.Title), Kind: index.Title.String(), TitleParts: title, SnippetParts: title,
		Root: root.ID, Workspace: root.WorkspaceTitle(), Archived: root.Archived, Favorite: root.Favorite,
		LastActivityAt: jsonx.OrNull(m.LastActivityAt()), Tags: append([]string{}, m.Labels.Tags...), Fork: m.IsFork(),
	}
	if m.best == m.words.all() || m.titled != m.words.all() {
		hit.Kind, hit.Turn, hit.SnippetParts = m.kind.String(), jsonx.OrNull(m.turn), m.words.highlight(m.excerpt)
		hit.Inherited = m.inherited
	}
	hit.Snippet = strings.Join(jsonx.List(hit.SnippetParts, func(part Part) string { return part.Text }), "")
	return hit
}
