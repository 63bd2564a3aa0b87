package rules

import (
	"encoding/binary"
	"math/bits"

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
	// A uniform list has this many members. They get nodes only when asked for, from the index listed on.
	length, listed int32
	keyTag         uint32
	// keyBits has the bit of each of an object's keys, and sharesBit says that two may be equal.
	keyBits   uint32
	sharesBit bool
	// first is the value's first byte, which tells its type.
	first   byte
	uniform uniformity
}

// uniformity says what a list holds, if that is of one kind and written with no spaces. Most values of a streamed log
// are in such lists.
type uniformity uint8

const (
	mixed uniformity = iota
	onlyStrings
	// onlyCounts are runs of at most safeDigits digits.
	onlyCounts
)

// safeDigits is how many digits JavaScript always holds exactly.
const safeDigits = 15

// tagOf tells nearly all different keys apart, which spares comparing them.
func tagOf[Text string | []byte](key Text) uint32 {
	if len(key) == 0 {
		return 0
	}
	return uint32(len(key))<<24 | uint32(key[0])<<16 | uint32(key[len(key)/2])<<8 | uint32(key[len(key)-1])
}

func bitOf(tag uint32) uint32 { return 1 << (tag * 0x9E3779B1 >> 27) }

// parse indexes a line that is a JSON object, which ends the use of all values of the line before. It checks the
// syntax in the same pass, since a library's separate pass would add a quarter to a deep check.
func (d *document) parse(line []byte) (root value, ok bool) {
	d.line, d.nodes = line, d.nodes[:0]
	// closer is the bracket that ends the parent. In ASCII it is two after the one that opens it.
	at, depth, parent, closer := 0, 0, int32(-1), byte(0)
	for {
		var first byte
		at, first = skipSpace(line, at)
		own := int32(len(d.nodes))
		d.nodes = append(d.nodes, node{})
		member := &d.nodes[own]
		if closer == '}' {
			key := at + 1
			if at = endOfString(line, at); first != '"' || at < 0 {
				return value{}, false
			}
			member.keyStart, member.keyEnd, member.keyTag = int32(key), int32(at-1), tagOf(line[key:at-1])
			owner, bit := &d.nodes[parent], bitOf(member.keyTag)
			owner.sharesBit, owner.keyBits = owner.sharesBit || owner.keyBits&bit != 0, owner.keyBits|bit
			if at, first = skipSpace(line, at); first != ':' {
				return value{}, false
			}
			at, first = skipSpace(line, at+1)
		}
		member.start, member.first, member.parent, member.next = int32(at), first, parent, own+1
		switch first {
		case '"':
			at = endOfString(line, at)
		case '{', '[':
			if depth == fsx.MaxDepth {
				return value{}, false
			}
			if first == '[' && member.takeUniform(line) {
				at = int(member.end)
				break
			}
			if at, _ = skipSpace(line, at+1); at == len(line) || line[at] != first+2 {
				depth, parent, closer = depth+1, own, first+2
				continue
			}
			at++
		default:
			at = endOfLiteral(line, at)
		}
		if at < 0 {
			return value{}, false
		}
		member.end = int32(at)
		var after byte
		for at, after = skipSpace(line, at); parent >= 0 && after == closer; at, after = skipSpace(line, at+1) {
			closed := &d.nodes[parent]
			closed.end, closed.next, parent = int32(at+1), int32(len(d.nodes)), closed.parent
			if depth--; parent >= 0 {
				closer = d.nodes[parent].first + 2
			}
		}
		if parent < 0 || after != ',' {
			return value{doc: d}, parent < 0 && at == len(line) && value{doc: d}.isObject()
		}
		at++
	}
}

// takeUniform finishes the node of a list, if that is uniform.
func (n *node) takeUniform(line []byte) bool {
	at, kind := int(n.start), onlyCounts
	if at+1 < len(line) && line[at+1] == '"' {
		kind = onlyStrings
	}
	for length := int32(1); at+1 < len(line); length++ {
		switch {
		case kind == onlyCounts:
			at = endOfCount(line, at+1)
		case line[at+1] == '"':
			at = endOfString(line, at+1)
		default:
			return false
		}
		if at < 0 || at == len(line) {
			return false
		}
		if line[at] != ',' {
			if line[at] == ']' {
				n.end, n.length, n.uniform = int32(at+1), length, kind
			}
			break
		}
	}
	return n.uniform != mixed
}

// inside gives the indexes between which the members of an object or a list lie.
func (d *document) inside(parent int32) (from, to int32) {
	list := d.nodes[parent]
	if list.uniform == mixed {
		return parent + 1, list.next
	}
	if list.listed == 0 {
		list.listed = int32(len(d.nodes))
		d.nodes[parent] = list
		for at := int(list.start) + 1; at < int(list.end); {
			end := endOfCount(d.line, at)
			if list.uniform == onlyStrings {
				end = endOfString(d.line, at)
			}
			d.nodes = append(d.nodes, node{start: int32(at), end: int32(end), first: d.line[at], parent: parent, next: int32(len(d.nodes) + 1)})
			at = end + 1
		}
	}
	return list.listed, list.listed + list.length
}

// skipSpace gives the first byte that is no white space and its place, or 0 at the end.
func skipSpace(line []byte, at int) (int, byte) {
	for ; at < len(line); at++ {
		if c := line[at]; c > ' ' || c != ' ' && c != '\t' && c != '\r' && c != '\n' {
			return at, c
		}
	}
	return at, 0
}

var isShortEscape = [256]bool{'"': true, '\\': true, '/': true, 'b': true, 'f': true, 'n': true, 'r': true, 't': true}

// endOfString gives the place after the string whose quote is at start. Like the two below, it gives -1 for bad syntax.
func endOfString(line []byte, start int) int {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	for i := start + 1; i < len(line); {
		if i+8 <= len(line) {
			// This finds the first quote, backslash or control character among eight bytes at once.
			word := binary.LittleEndian.Uint64(line[i : i+8])
			found := (((word ^ (ones * 2)) - ones*(' '+1)) | ((word ^ (ones * '\\')) - ones)) &^ word & highBits
			if found == 0 {
				i += 8
				continue
			}
			i += bits.TrailingZeros64(found) / 8
		}
		switch c := line[i]; {
		case c == '"':
			return i + 1
		case c == '\\' && i+1 < len(line) && isShortEscape[line[i+1]]:
			i += 2
		case c < ' ', c == '\\' && (i+6 > len(line) || !isUnicodeEscape(line[i+1:i+6])):
			return -1
		default:
			i++
		}
	}
	return -1
}

func isUnicodeEscape(escape []byte) bool {
	for _, c := range escape[1:] {
		if c-'0' > 9 && (c|' ')-'a' > 'f'-'a' {
			return false
		}
	}
	return escape[0] == 'u'
}

func endOfCount(line []byte, start int) int {
	end := start
	for end < len(line) && line[end]-'0' <= 9 {
		end++
	}
	if digits := end - start; digits != 1 && (digits == 0 || digits > safeDigits || line[start] == '0') {
		return -1
	}
	return end
}

// endOfLiteral passes a number, true, false or null. Most are plain whole numbers, and a library judges the rest.
func endOfLiteral(line []byte, start int) int {
	counted := endOfCount(line, start)
	end := max(start, counted)
	for end < len(line) && line[end] > ' ' && line[end] != ',' && line[end] != '}' && line[end] != ']' {
		end++
	}
	if end != counted && !fsx.IsJSON(line[start:end]) {
		return -1
	}
	return end
}
