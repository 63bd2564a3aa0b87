package index

import (
	"encoding/binary"
	"iter"
)

// blockBytes keeps a block in the processor's cache between its checksum and its search.
const blockBytes = 128 << 10

// inheritedBit joins a passage's kind in the table.
const inheritedBit = 1 << 6

// Block is some passages in a row. It is valid only during its visit.
type Block struct {
	// Text is their Folded texts, a line end after each. What is not in it is in none of them.
	Text []byte
	// table has each one's kind, turn, length and spelling.
	table []byte
}

func (b *Block) add(passage *Passage) {
	b.Text = append(append(b.Text, passage.Folded...), '\n')
	kind := int(passage.Kind)
	if passage.Inherited {
		kind |= inheritedBit
	}
	for _, number := range [...]int{kind, passage.Turn, len(passage.Folded), len(passage.spelling)} {
		b.table = binary.AppendUvarint(b.table, uint64(number))
	}
	b.table = append(b.table, passage.spelling...)
}

// Passages gives them in the log's order.
func (b *Block) Passages() iter.Seq[*Passage] {
	return func(yield func(*Passage) bool) {
		text, table := b.Text, b.table
		next := func() int {
			number, size := binary.Uvarint(table)
			table = table[size:]
			return int(number)
		}
		var passage Passage
		for len(table) > 0 {
			kind := next()
			passage.Kind, passage.Inherited, passage.Turn = Kind(kind&^inheritedBit), kind&inheritedBit != 0, next()
			length, spelled := next(), next()
			passage.Folded, text = text[:length], text[length+1:]
			passage.spelling, table = table[:spelled], table[spelled:]
			if !yield(&passage) {
				return
			}
		}
	}
}
