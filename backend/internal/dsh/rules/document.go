package rules

import (
	"bytes"

	"dsh-keeper/backend/internal/fsx"
)

// document is one line with an index of its values. The rules look deep into every line: a lookup by path would pass
// over a long tool result once for each level, and decoding would copy it.
type document struct {
	line  []byte
	nodes []node
}

// node is a value's place in the line. Its members follow it, up to the index next.
type node struct {
	keyStart, keyEnd, start, end int32
	parent, next                 int32
}

// parse indexes a line that is a JSON object, which ends the use of all values of the line before.
func (d *document) parse(line []byte) (root value, ok bool) {
	if !fsx.IsJSON(line) {
		return value{}, false
	}
	nodes, next := d.nodes[:0], node{parent: -1}
	for at := 0; at < len(line); at++ {
		start := at
		switch line[at] {
		case ' ', '\t', '\r', '\n', ',', ':':
			continue
		case '{', '[':
			next.start = int32(start)
			nodes = append(nodes, next)
			next = node{parent: int32(len(nodes) - 1)}
			continue
		case '}', ']':
			closed := &nodes[next.parent]
			closed.end, closed.next = int32(at+1), int32(len(nodes))
			next = node{parent: closed.parent}
			continue
		case '"':
			at = closingQuote(line, at)
			if next.keyEnd == 0 && next.parent >= 0 && line[nodes[next.parent].start] == '{' {
				next.keyStart, next.keyEnd = int32(start+1), int32(at)
				continue
			}
		default:
			for at+1 < len(line) && line[at+1] > ' ' && line[at+1] != ',' && line[at+1] != '}' && line[at+1] != ']' {
				at++
			}
		}
		next.start, next.end, next.next = int32(start), int32(at+1), int32(len(nodes)+1)
		nodes = append(nodes, next)
		next = node{parent: next.parent}
	}
	d.line, d.nodes = line, nodes
	return value{doc: d}, value{doc: d}.isObject()
}

func closingQuote(line []byte, at int) int {
	for {
		at += 1 + bytes.IndexByte(line[at+1:], '"')
		escapes := 0
		for line[at-escapes-1] == '\\' {
			escapes++
		}
		if escapes%2 == 0 {
			return at
		}
	}
}
