package keeper

import (
	"context"
	"slices"
	"strings"

	"dsh-keeper/backend/internal/capability/search"
	"dsh-keeper/backend/internal/catalog"
)

// SearchRequest says what to find, and where.
type SearchRequest struct {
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
	// Hasty answers from what is indexed, rather than wait long for the rest.
	Hasty bool `json:"hasty"`
}

// Hit is a conversation that holds every word.
type Hit struct {
	ID    string  `json:"id"`
	Title *string `json:"title"`
	// Turn is null when the snippet is the title.
	Turn    *int   `json:"turn"`
	Snippet string `json:"snippet"`

	// Kind is what the snippet is from: title, prompt, reply, file or tool.
	Kind string `json:"kind"`
	// TitleParts and SnippetParts are those texts, split where the matches start and end.
	TitleParts   []search.Part `json:"titleParts"`
	SnippetParts []search.Part `json:"snippetParts"`
	// Root is the conversation at the top when ID is a subagent, and otherwise ID. The marks are Root's.
	Root           string  `json:"root"`
	Workspace      *string `json:"workspace"`
	Archived       bool    `json:"archived"`
	Favorite       bool    `json:"favorite"`
	LastActivityAt *int64  `json:"lastActivityAt"`
}

// Found is a search's result, the best hit first.
type Found struct {
	Hits []Hit `json:"hits"`
	// More says that the limit left some out.
	More     bool     `json:"more"`
	Coverage Coverage `json:"coverage"`
}

// Search brings the index up to date, and finds conversations by what was said in them.
func (s *Service) Search(ctx context.Context, request SearchRequest) (Found, error) {
	view, inWorkspace, err := s.indexed(ctx, request.Workspace)
	if err != nil {
		return Found{}, err
	}
	uncleared := s.index.keepOnly(view)
	query := search.Query{Text: request.Text, Limit: max(request.Limit, 0), Files: request.Files, Tools: request.Tools}
	among := slices.DeleteFunc(slices.Clone(view.Conversations), func(c *catalog.Conversation) bool {
		return !inWorkspace(c.Root()) || request.leavesOut(c)
	})
	result, err := search.Find(ctx, s.index.Index, among, query, s.index.reading(request.Hasty))
	return Found{Hits: each(result.Hits, hitOf), More: result.More, Coverage: s.index.coverage(result.Coverage, uncleared)}, err
}

// SearchWithTicket is a Search that CancelSearch can stop.
func (s *Service) SearchWithTicket(ctx context.Context, ticket int, request SearchRequest) (Found, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.index.searches.Store(ticket, cancel)
	defer s.index.searches.Delete(ticket)
	return s.Search(ctx, request)
}

// CancelSearch does nothing if that search is over.
func (s *Service) CancelSearch(ticket int) {
	running, _ := s.index.searches.Load(ticket)
	if cancel, found := running.(context.CancelFunc); found {
		cancel()
	}
}

func (r SearchRequest) leavesOut(c *catalog.Conversation) bool {
	return r.Favorites && !c.Favorite && !c.Root().Favorite || c.LastActivityAt() < r.Since || r.Until != 0 && c.Header.CreatedAt >= r.Until
}

func hitOf(hit search.Hit) Hit {
	root := hit.Root()
	return Hit{
		ID: hit.ID, Title: orNull(hit.Title), Turn: orNull(hit.Turn),
		Snippet: strings.Join(each(hit.Snippet, func(part search.Part) string { return part.Text }), ""),
		Kind:    hit.Kind.String(), TitleParts: hit.Named, SnippetParts: hit.Snippet,
		Root: root.ID, Workspace: workspaceTitle(root), Archived: root.Archived, Favorite: root.Favorite,
		LastActivityAt: orNull(hit.LastActivityAt()),
	}
}
