package rules

import (
	"bytes"
	"hash/maphash"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// value is a part of a line, or a member that the value at that place lacks.
type value struct {
	doc    *document
	at     int32
	absent string
}

func (v value) exists() bool { return v.absent == "" }

func (v value) raw() []byte {
	if !v.exists() {
		return nil
	}
	own := &v.doc.nodes[v.at]
	return v.doc.line[own.start:own.end]
}

func (v value) startsWith(first byte) bool {
	return v.exists() && v.doc.nodes[v.at].first == first
}

func (v value) isObject() bool { return v.startsWith('{') }
func (v value) isArray() bool  { return v.startsWith('[') }
func (v value) isString() bool { return v.startsWith('"') }
func (v value) isTrue() bool   { return v.startsWith('t') }
func (v value) isNull() bool   { return v.startsWith('n') }
func (v value) isBool() bool   { return v.isTrue() || v.startsWith('f') }

// isName is true for a string that is not empty.
func (v value) isName() bool { return v.isString() && len(v.raw()) > len(`""`) }

// chars gives a string's characters, which mostly lie in the line.
func (v value) chars() []byte {
	if !v.isString() {
		return nil
	}
	raw := v.raw()
	if bytes.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1]
	}
	chars, _ := jsontext.AppendUnquote(nil, raw)
	return chars
}

func (v value) text() string { return string(v.chars()) }

func (v value) is(text string) bool {
	// An escape is longer than its character.
	raw := v.raw()
	if len(raw) < len(text)+2 || raw[0] != '"' || text != "" && raw[1] != text[0] && raw[1] != '\\' {
		return false
	}
	return string(v.chars()) == text
}

func (v value) number() (float64, bool) {
	raw := v.raw()
	if len(raw) == 0 || raw[0] != '-' && (raw[0] < '0' || raw[0] > '9') {
		return 0, false
	}
	number, err := strconv.ParseFloat(string(raw), 64)
	return number, err == nil
}

// integer accepts what JavaScript calls a safe integer.
func (v value) integer() (int64, bool) {
	// Most of a log's values are short runs of digits, on which strconv would take a tenth of a deep check.
	raw, whole := v.raw(), int64(0)
	for _, digit := range raw {
		if digit < '0' || digit > '9' || len(raw) > safeDigits {
			number, ok := v.number()
			return int64(number), ok && number == math.Trunc(number) && math.Abs(number) < 1<<53
		}
		whole = whole*10 + int64(digit-'0')
	}
	return whole, raw != nil
}

// count gives an integer that is not negative, and -1 for anything else.
func (v value) count() int {
	if whole, ok := v.integer(); ok && whole >= 0 {
		return int(whole)
	}
	return -1
}

func (v value) key() []byte {
	own := &v.doc.nodes[v.at]
	return v.doc.line[own.keyStart:own.keyEnd]
}

// get takes the last of equal keys, as JavaScript does.
func (v value) get(key string) value {
	if !v.exists() {
		return v
	}
	nodes, found, tag := v.doc.nodes, int32(-1), tagOf(key)
	own := &nodes[v.at]
	if own.keyBits&bitOf(tag) == 0 {
		return value{v.doc, v.at, key}
	}
	for at := v.at + 1; at < own.next; at = nodes[at].next {
		if member := &nodes[at]; member.keyTag == tag && string(v.doc.line[member.keyStart:member.keyEnd]) == key {
			if found = at; !own.sharesBit {
				break
			}
		}
	}
	if found < 0 {
		return value{v.doc, v.at, key}
	}
	return value{doc: v.doc, at: found}
}

// members yields an object's or an array's.
func (v value) members(yield func(value) bool) {
	if !v.exists() {
		return
	}
	for at, end := v.doc.inside(v.at); at < end && yield(value{doc: v.doc, at: at}); {
		at = v.doc.nodes[at].next
	}
}

func (v value) uniform() uniformity {
	if !v.exists() {
		return mixed
	}
	return v.doc.nodes[v.at].uniform
}

func (v value) hasMembers() bool {
	return v.uniform() != mixed || v.exists() && v.doc.nodes[v.at].next > v.at+1
}

func (v value) first() value {
	if !v.isArray() || !v.hasMembers() {
		return value{v.doc, v.at, "0"}
	}
	at, _ := v.doc.inside(v.at)
	return value{doc: v.doc, at: at}
}

func (v value) length() (length int) {
	if v.uniform() != mixed {
		return int(v.doc.nodes[v.at].length)
	}
	for range v.members {
		length++
	}
	return length
}

func (v value) parent() value {
	if !v.exists() {
		return value{doc: v.doc, at: v.at}
	}
	return value{doc: v.doc, at: v.doc.nodes[v.at].parent}
}

// path is where the value lies or belongs, in gjson's syntax.
func (v value) path() string {
	if v.exists() && v.at == 0 {
		return ""
	}
	parent, last := v.parent(), v.absent
	if v.exists() && parent.isArray() {
		index := 0
		for member := range parent.members {
			if member == v {
				break
			}
			index++
		}
		last = strconv.Itoa(index)
	} else if v.exists() {
		last = gjson.Escape(gjson.Parse(`"` + string(v.key()) + `"`).Str)
	}
	if parent.at == 0 {
		return last
	}
	return parent.path() + "." + last
}

var hashSeed = maphash.MakeSeed()

// hash is the same for equal values, whatever their order of keys. It leaves out the one value given.
func (v value) hash(without value) (sum uint64) {
	switch {
	case !v.exists() || v == without:
		return 0
	case v.isString():
		return maphash.Bytes(hashSeed, v.chars())
	case v.isObject():
		for member := range v.members {
			sum += maphash.Comparable(hashSeed, [2]uint64{maphash.Bytes(hashSeed, member.key()), member.hash(without)})
		}
		return sum + 1
	case v.isArray():
		for member := range v.members {
			sum = maphash.Comparable(hashSeed, [2]uint64{sum, member.hash(without)})
		}
		return sum + 2
	}
	if number, ok := v.number(); ok {
		return maphash.Comparable(hashSeed, number)
	}
	return maphash.Bytes(hashSeed, v.raw()) + 3
}
