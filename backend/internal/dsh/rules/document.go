package rules

import (
	"encoding/binary"
	"math/bits"
	"strings"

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
	// first is the value's first byte, which tells its type.
	first byte
}

// parse indexes a line that is a JSON object, which ends the use of all values of the line before. It checks the
// syntax in the same pass, since a library's separate pass would add a quarter to a deep check.
func (d *document) parse(line []byte) (root value, ok bool) {
	if fsx.IsTooDeep(line) {
		return value{}, false
	}
	d.line, d.nodes = line, d.nodes[:0]
	at, parent := 0, int32(-1)
	for {
		member, first := node{parent: parent}, d.next(&at)
		if parent >= 0 && d.closer(parent) == '}' {
			member.keyStart = int32(at + 1)
			if first != '"' || !d.skipString(&at) {
				return value{}, false
			}
			if member.keyEnd = int32(at - 1); d.next(&at) != ':' {
				return value{}, false
			}
			at++
			first = d.next(&at)
		}
		member.start, member.first = int32(at), first
		switch {
		case first == '{' || first == '[':
			d.nodes, parent = append(d.nodes, member), int32(len(d.nodes))
			if at++; d.next(&at) != d.closer(parent) {
				continue
			}
		case first == '"' && d.skipString(&at), first != '"' && d.skipLiteral(&at):
			member.end, member.next = int32(at), int32(len(d.nodes)+1)
			d.nodes = append(d.nodes, member)
		default:
			return value{}, false
		}
		after := d.next(&at)
		for ; parent >= 0 && after == d.closer(parent); after = d.next(&at) {
			at++
			closed := &d.nodes[parent]
			closed.end, closed.next, parent = int32(at), int32(len(d.nodes)), closed.parent
		}
		if parent < 0 || after != ',' {
			return value{doc: d}, parent < 0 && at == len(line) && value{doc: d}.isObject()
		}
		at++
	}
}

// closer gives the bracket that ends an object or an array. In ASCII it is two after the one that opens it.
func (d *document) closer(open int32) byte { return d.nodes[open].first + 2 }

// next skips white space, and gives the byte after it, or 0 at the end.
func (d *document) next(at *int) byte {
	for ; *at < len(d.line); *at++ {
		if c := d.line[*at]; c > ' ' || c != ' ' && c != '\t' && c != '\r' && c != '\n' {
			return c
		}
	}
	return 0
}

func (d *document) skipString(at *int) bool {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	line := d.line
	for i := *at + 1; i < len(line); i++ {
		// This finds the first quote, backslash or control character among eight bytes at once.
		for ; i+8 < len(line); i += 8 {
			word := binary.LittleEndian.Uint64(line[i:])
			if found := (((word ^ (ones * '"')) - ones) | ((word ^ (ones * '\\')) - ones) | (word - ones*' ')) &^ word & highBits; found != 0 {
				i += bits.TrailingZeros64(found) / 8
				break
			}
		}
		switch c := line[i]; {
		case c == '"':
			*at = i + 1
			return true
		case c < ' ', c == '\\' && !isEscape(line[i+1:]):
			return false
		case c == '\\':
			i++
		}
	}
	return false
}

func isEscape(after []byte) bool {
	if len(after) > 4 && after[0] == 'u' {
		return strings.Trim(string(after[1:5]), "0123456789abcdefABCDEF") == ""
	}
	return len(after) > 0 && (after[0] == 'n' || strings.IndexByte(`"\/bfrt`, after[0]) >= 0)
}

// skipLiteral passes a number, true, false or null. Most are plain whole numbers, and a library judges the rest.
func (d *document) skipLiteral(at *int) bool {
	start, end, isDigits := *at, *at, true
	for ; end < len(d.line); end++ {
		if c := d.line[end]; c < '0' || c > '9' {
			if c <= ' ' || c == ',' || c == '}' || c == ']' {
				break
			}
			isDigits = false
		}
	}
	*at = end
	return isDigits && end > start && (d.line[start] != '0' || end == start+1) || fsx.IsJSON(d.line[start:end])
}
