package surface

import (
	"slices"
	"sort"
	"strings"
)

// Visibility says whether the model still sees a message or a turn. A later line can change it.
type Visibility string

// The visibilities. What was rewound or withdrawn stays so, whatever later replaces its marker.
const (
	Seen      Visibility = ""
	Rewound   Visibility = "rewound"
	Withdrawn Visibility = "withdrawn"
	// Compacted messages still count as part of the conversation: the model has a summary of them.
	Compacted Visibility = "compacted"
)

// Undone says whether the user took it back, in either way.
func (f Visibility) Undone() bool { return f == Rewound || f == Withdrawn }

// Visibility says whether the model still sees an event. One that is no message, such as a tool/call, shares that of the
// message before it in its turn, or else of its turn.
func (f *Fold) Visibility(seq int) Visibility {
	within := sort.Search(len(f.turns), func(at int) bool { return f.turns[at].startSeq > seq }) - 1
	for index := f.firstFrom(seq+1) - 1; index >= 0; index-- {
		found := f.messages[index]
		if found.seq == seq {
			return f.visibilityOf(index)
		}
		if within >= 0 && found.seq < f.turns[within].startSeq {
			break
		}
		if !found.replaces && !found.head {
			return f.visibilityOf(index)
		}
	}
	if within < 0 {
		return Seen
	}
	return f.TurnVisibility(f.turns[within].number)
}

// TurnVisibility is that of a turn's first message. So a turn that was undone only from its middle on is Seen.
func (f *Fold) TurnVisibility(number int) Visibility {
	startSeq, found := f.turnStart(number)
	if !found {
		return Seen
	}
	if own := f.ofTurn(number); len(own) > 0 {
		return f.visibilityOf(own[0])
	}
	// A turn without messages went with a later marker that reaches back past it.
	for index := f.firstFrom(startSeq) - 1; index >= 0; index-- {
		if before := f.messages[index]; !before.replaces {
			if marker := f.markerOver(index); marker != nil && marker.seq > startSeq && visibilityUnder(marker) == Rewound {
				return Rewound
			}
			break
		}
	}
	return Seen
}

func (f *Fold) visibilityOf(index int) Visibility {
	if marker := f.markerOver(index); marker != nil {
		return visibilityUnder(marker)
	}
	if standIn := f.standIn(index); standIn != index && f.messages[standIn].role == Checkpoint {
		return Compacted
	}
	return Seen
}

func visibilityUnder(marker *message) Visibility {
	if strings.HasPrefix(marker.id, withdrawalPrefix) {
		return Withdrawn
	}
	return Rewound
}

// markerOver gives the first marker that hid a message, or nil.
func (f *Fold) markerOver(index int) *message {
	for next := f.messages[index].successor; next != 0; next = f.messages[next].successor {
		if f.messages[next].role == Marker {
			return &f.messages[next]
		}
	}
	return nil
}

// standIn gives the message on the surface that is, or stands for, this one.
func (f *Fold) standIn(index int) int {
	for f.messages[index].successor != 0 {
		index = f.messages[index].successor
	}
	return index
}

// firstFrom gives the index of the first message at or after seq.
func (f *Fold) firstFrom(seq int) int {
	return sort.Search(len(f.messages), func(index int) bool { return f.messages[index].seq >= seq })
}

func (f *Fold) turnStart(number int) (seq int, found bool) {
	at, found := slices.BinarySearchFunc(f.turns, number, func(t turn, number int) int { return t.number - number })
	if !found {
		return 0, false
	}
	return f.turns[at].startSeq, true
}

// ofTurn gives the messages that a turn appended, without the system prompt.
func (f *Fold) ofTurn(number int) []int {
	startSeq, _ := f.turnStart(number)
	var own []int
	for index := f.firstFrom(startSeq); index < len(f.messages) && f.messages[index].turn == number; index++ {
		if !f.messages[index].replaces && !f.messages[index].head {
			own = append(own, index)
		}
	}
	return own
}
