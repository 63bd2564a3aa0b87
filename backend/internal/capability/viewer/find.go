package viewer

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"dsh-keeper/backend/internal/dsh/markdown"
	"dsh-keeper/backend/internal/dsh/transcript"
	"dsh-keeper/backend/internal/store/index"
)

// One Find ends soon after either of these, so that the page can count along, and stop asking.
const (
	findBytes   = 8 << 20
	findEntries = 5000
)

// Query asks where words stand in the entries from From up to Until. Letter case and width count as little as in a search.
type Query struct {
	Words []string `json:"words"`
	From  int      `json:"from"`
	Until int      `json:"until"`
	// Hit is the kind of entry that a search found the words in. Only the text that holds most of them is then given.
	Hit string `json:"hit"`
}

// Found answers a Query as far as the entry Next, from which another may go on.
type Found struct {
	Places []Place `json:"places"`
	Next   int     `json:"next"`
}

// Place is a text that holds the words.
type Place struct {
	Entry int `json:"entry"`
	// Part is one of transcript.Parts.
	Part string `json:"part"`
	// Count is how often they stand there.
	Count int `json:"count"`

	// words is how many of them do.
	words int
}

// Find looks at all that the viewer can show, folded or not, and at a reply as it reads.
func (r *Reading) Find(ctx context.Context, query Query) (Found, error) {
	var words [][]byte
	for _, word := range query.Words {
		if word != "" {
			words = append(words, fold(&index.Passage{}, word))
		}
	}
	found, read := Found{Places: []Place{}, Next: max(query.From, 0)}, 0
	until := min(query.Until, r.Entries())
	var passage index.Passage
	look := func(text transcript.Text) {
		place := Place{Entry: text.Entry, Part: text.Part}
		folded := fold(&passage, query.textIn(text))
		for _, word := range words {
			if count := bytes.Count(folded, word); count > 0 {
				place.Count, place.words = place.Count+count, place.words+1
			}
		}
		if read += len(text.Text); place.Count > 0 {
			found.Places = append(found.Places, place)
		}
	}
	for found.Next < until && (query.Hit != "" || read < findBytes && found.Next-query.From < findEntries) {
		count := min(transcript.MaxPage, until-found.Next)
		if err := r.Texts(ctx, found.Next, count, look); err != nil {
			return found, err
		}
		found.Next += count
	}
	if found.Next >= until {
		found.Next = query.Until
	}
	slices.SortFunc(found.Places, func(a, b Place) int {
		return cmp.Or(a.Entry-b.Entry, slices.Index(transcript.Parts, a.Part)-slices.Index(transcript.Parts, b.Part))
	})
	if query.Hit != "" && len(found.Places) > 0 {
		found.Places = []Place{slices.MaxFunc(found.Places, func(a, b Place) int { return a.worth() - b.worth() })}
	}
	return found, nil
}

func fold(into *index.Passage, text string) []byte {
	into.Set(text)
	return into.Folded
}

// textIn gives what there is to look at. A search finds a message both as it is written and as it reads.
func (q Query) textIn(text transcript.Text) string {
	isSaid := text.Part == "text" && (text.Kind == transcript.KindPrompt || text.Kind == transcript.KindReply)
	switch {
	case q.Hit != "" && (q.Hit != text.Kind || text.Part == "reasoning"):
		return ""
	case q.Hit != "" && isSaid:
		return text.Text + "\n" + markdown.Plain(text.Text)
	case isSaid && text.Kind == transcript.KindReply:
		return markdown.Plain(text.Text)
	}
	return text.Text
}

// worth ranks a fold's label below its content, of which it is only the start.
func (p Place) worth() int {
	if p.Part == "label" {
		return 2*p.words - 1
	}
	return 2 * p.words
}
