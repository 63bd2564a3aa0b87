package event

// Seed follows what a fork took over from the conversation that it was made from. A parent proves nothing: most
// subagents have one and inherit nothing, and the forks of DSH 0.2 may have none. The zero value is ready for the header.
type Seed struct {
	// Count is the number of inherited events. From format 2 it grows at each cut, since a fork of a fork has several.
	Count int64
	// Open is true between a seeded header and the first cut.
	Open bool

	// forkedAt is the header's time, and 0 for a log that came from no other.
	forkedAt int64
}

// IsCut says that all before this line was inherited. The same type of event, unmarked, only notes a resume.
func IsCut(eventType string, line []byte) bool {
	return eventType == "session/end-seed" && get(line, "data.inherited").Bool()
}

// Add takes the next line. At a cut it gives true, and a reader forgets what it has counted as the log's own.
func (s *Seed) Add(eventType string, line []byte) (cut bool) {
	if eventType == Header {
		*s = Seed{Count: max(get(line, "seedLength").Int(), 0), Open: get(line, "isSeeded").Bool()}
		if s.Open || s.Count > 0 || get(line, "parentSession").Exists() {
			s.forkedAt = get(line, "createdAt").Int()
		}
	}
	if cut = IsCut(eventType, line); cut {
		s.Count, s.Open = get(line, "seq").Int(), false
	}
	return cut
}

// IsOwn says that the line happened in this conversation, for a reader that cannot take back what it has said. The
// time reveals what lies before a later cut, and the closers that a fork's open turn got.
func (s *Seed) IsOwn(eventType string, line []byte) bool {
	return !s.Inherits(eventType, line) && (s.forkedAt == 0 || Time(eventType, line) >= s.forkedAt)
}

// IsCopied is the opposite of IsOwn in a log that has a seed, and false in any other.
func (s *Seed) IsCopied(eventType string, line []byte) bool {
	return (s.Open || s.Count > 0) && !s.IsOwn(eventType, line)
}

// Inherits says that the line is inherited, as far as the lines added so far tell.
func (s *Seed) Inherits(eventType string, line []byte) bool {
	if eventType == Header || !s.Open && s.Count == 0 {
		return false
	}
	seq, _ := Numbering(eventType, line)
	return s.Open || seq.Int() < s.Count
}
