package surface

import "slices"

// Rewind is one marker, and how the conversation has differed since.
type Rewind struct {
	// Marker is its id, Seq its number, and LastTurn the last turn that began before it.
	Marker   string
	Seq      int
	LastTurn int
	// Forgotten are the turns with messages that the model had until then, and has lost to it or to a later marker.
	Forgotten []int
}

// FindRewind gives the first rewind or withdrawal that hid any of a turn or, with 0, the last of all. It may be nil.
func (f *Fold) FindRewind(turn int) *Rewind {
	var found *message
	for index, m := range f.messages {
		if turn == 0 && m.role == Marker {
			found = &f.messages[index]
		}
	}
	if _, exists := f.turnStart(turn); exists {
		for _, index := range f.ofTurn(turn) {
			if marker := f.markerOver(index); marker != nil && (found == nil || marker.seq < found.seq) {
				found = marker
			}
		}
	}
	if found == nil {
		return nil
	}
	rewind := &Rewind{Marker: found.id, Seq: found.seq}
	for _, t := range f.turns {
		if t.startSeq < found.seq {
			rewind.LastTurn = t.number
		}
	}
	for index, m := range f.messages[:f.firstFrom(found.seq)] {
		if marker := f.markerOver(index); marker != nil && marker.seq >= found.seq && !m.replaces && m.turn != 0 {
			rewind.Forgotten = append(rewind.Forgotten, m.turn)
		}
	}
	rewind.Forgotten = slices.Compact(rewind.Forgotten)
	return rewind
}
