package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// shape reports how a value differs from what DSH expects.
type shape func(j *Judge, v value)

// fields gives an object's members by key. A key that ends in "?" is optional.
type fields map[string]shape

type field struct {
	key      string
	tag      uint32
	optional bool
	shape    shape
}

func (f fields) sorted() (list []field) {
	for _, key := range slices.Sorted(maps.Keys(f)) {
		name, optional := strings.CutSuffix(key, "?")
		list = append(list, field{name, tagOf(name), optional, f[key]})
	}
	return list
}

// with gives more fields, and leaves these as they are.
func (f fields) with(more fields) fields {
	all := maps.Clone(f)
	maps.Copy(all, more)
	return all
}

// exact is an object with no other members, and loose one that may have any.
func exact(f fields) shape { return objectOf(f.sorted(), true) }
func loose(f fields) shape { return objectOf(f.sorted(), false) }

func objectOf(list []field, isExact bool) shape {
	return func(j *Judge, v value) {
		if !v.isObject() {
			j.breach(Field, v, noFix)
			return
		}
		var seen uint32
		// An iterator here would add a twentieth to a deep check.
		for next, end := v.at+1, v.doc.nodes[v.at].next; next < end; next = v.doc.nodes[next].next {
			member, tag, at := value{doc: v.doc, at: next}, v.doc.nodes[next].keyTag, len(list)-1
			for at >= 0 && (list[at].tag != tag || list[at].key != string(member.key())) {
				at--
			}
			if at >= 0 {
				seen |= 1 << at
				j.checkField(&list[at], member)
			} else if isExact && !j.isOverBreachLimit() {
				j.breach(Field, member, remove(member))
			}
		}
		for at := range list {
			if f := &list[at]; seen&(1<<at) == 0 && !f.optional {
				f.shape(j, v.get(f.key))
			}
		}
	}
}

// checkField offers to leave out an optional field that has no better fix.
func (j *Judge) checkField(f *field, member value) {
	before := len(j.breaches)
	if f.shape(j, member); f.optional && len(j.breaches) > before {
		j.fallBack(before, remove(member))
	}
}

// variants picks an object's shape by one of its members.
func variants(key string, byName map[string]shape, otherwise shape) shape {
	return func(j *Judge, v value) {
		if chosen := byName[string(v.get(key).chars())]; chosen != nil {
			chosen(j, v)
		} else {
			otherwise(j, v)
		}
	}
}

func listOf(item shape) shape {
	return func(j *Judge, v value) {
		if !v.isArray() {
			j.breach(Field, v, noFix)
			return
		}
		for member := range v.members {
			if !j.isOverBreachLimit() {
				item(j, member)
			}
		}
	}
}

// uniformOr spares a list of this kind the check of each member, which it would pass.
func uniformOr(kind uniformity, list shape) shape {
	return func(j *Judge, v value) {
		if v.uniform() != kind {
			list(j, v)
		}
	}
}

func allOf(shapes ...shape) shape {
	return func(j *Judge, v value) {
		for _, each := range shapes {
			each(j, v)
		}
	}
}

func where(holds func(v value) bool) shape {
	return func(j *Judge, v value) {
		if !holds(v) {
			j.breach(Field, v, noFix)
		}
	}
}

func oneOf(words string) shape {
	allowed := strings.Fields(words)
	return where(func(v value) bool { return slices.ContainsFunc(allowed, v.is) })
}

// discardable is the data of an event that only records what happened, so that DSH can do without it.
func discardable(data shape) shape {
	return func(j *Judge, v value) {
		before := len(j.breaches)
		data(j, v)
		j.fallBack(before, discard)
	}
}

// fallBack gives a fix to the breaches from an index on that have none.
func (j *Judge) fallBack(from int, fix Fix) {
	for at := from; at < len(j.breaches); at++ {
		if j.breaches[at].Fix.Action == NoFix {
			j.breaches[at].Fix = fix
		}
	}
}

func between(low, high float64) shape {
	return where(func(v value) bool {
		number, ok := v.number()
		return ok && low <= number && number <= high
	})
}

func atLeast(low int) shape { return where(func(v value) bool { return v.count() >= low }) }

var (
	anything    = where(value.exists)
	text        = where(value.isString)
	name        = where(value.isName)
	anyObject   = where(value.isObject)
	flag        = where(value.isTrue)
	boolean     = where(value.isBool)
	filled      = where(value.hasMembers)
	count       = atLeast(0)
	positive    = atLeast(1)
	countOrNull = where(func(v value) bool { return v.isNull() || v.count() >= 0 })
	integer     = where(func(v value) bool {
		_, ok := v.integer()
		return ok
	})
)

// identifier is an opaque id, so a missing one can safely be generated.
func identifier(j *Judge, v value) {
	if !v.isName() {
		j.breach(Field, v, set(v, j.newID(v)))
	}
}

func (j *Judge) newID(at value) string { return fmt.Sprintf("mended-%d-%d", j.NextSeq(), at.at) }

// orUnknown is a name that only describes, such as a model's.
func orUnknown(j *Judge, v value) {
	if !v.isName() {
		j.breach(Field, v, set(v, "unknown"))
	}
}

// since applies a shape from a format on, and forbids the field before.
func since(format int, inner shape) shape {
	return func(j *Judge, v value) {
		if j.format >= format {
			inner(j, v)
		} else if v.exists() {
			j.breach(Field, v, remove(v))
		}
	}
}
