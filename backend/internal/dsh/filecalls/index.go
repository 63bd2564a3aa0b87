package filecalls

import (
	"iter"
	"slices"
	"strings"
)

// Index finds the commands that name a file without trying each of them. The zero Index is empty.
type Index struct {
	commands    []*Command
	byWorkspace map[string]*commandLists
}

// commandLists has the numbers of one workspace's commands, by what each needs of a path to name it.
type commandLists struct {
	// byName and byPattern go by the last segments of their words.
	byName, byPattern map[string][]int
	// everything name the whole workspace, and spelling have a text in which a name that needs quotes may lie.
	everything, spelling []int
}

// Add gives a command the next number, from 0.
func (x *Index) Add(c *Command) {
	c.parse()
	if x.byWorkspace == nil {
		x.byWorkspace = map[string]*commandLists{}
	}
	if x.byWorkspace[c.cwd] == nil {
		x.byWorkspace[c.cwd] = &commandLists{byName: map[string][]int{}, byPattern: map[string][]int{}}
	}
	lists, number := x.byWorkspace[c.cwd], len(x.commands)
	x.commands = append(x.commands, c)
	if c.everything {
		lists.everything = append(lists.everything, number)
	}
	if c.stripped != "" {
		lists.spelling = append(lists.spelling, number)
	}
	for _, word := range c.words {
		last, by := word[len(word)-1], lists.byName
		if strings.ContainsAny(last, `*?[\`) {
			by = lists.byPattern
		}
		by[last] = append(by[last], number)
	}
}

// Naming gives, in order, the numbers of the commands that name one of a file's paths, with the highest of what Names says.
func (x *Index) Naming(paths ...string) iter.Seq2[int, Reach] {
	return func(yield func(int, Reach) bool) {
		numbers, places := x.candidates(paths)
		for _, number := range numbers {
			c, reach := x.commands[number], NamesNothing
			for _, p := range places[c.cwd] {
				reach = max(reach, c.reach(p))
			}
			if reach != NamesNothing && !yield(number, reach) {
				return
			}
		}
	}
}

// candidates gives the commands that are worth trying, and the paths as each workspace sees them.
func (x *Index) candidates(paths []string) (numbers []int, places map[string][]place) {
	places = map[string][]place{}
	for cwd, lists := range x.byWorkspace {
		for _, path := range paths {
			p := placeOf(cwd, path)
			if !slices.ContainsFunc(places[cwd], func(other place) bool { return slices.Equal(other.names, p.names) }) {
				places[cwd], numbers = append(places[cwd], p), append(numbers, x.mayReach(lists, p)...)
			}
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers), places
}

// mayReach has one part for each way in which Command.reach finds a place.
func (x *Index) mayReach(lists *commandLists, p place) (numbers []int) {
	if p.inside {
		numbers = append(numbers, lists.everything...)
	}
	for i, name := range p.names[p.shared:] {
		numbers = append(numbers, lists.byName[name]...)
		for pattern, having := range lists.byPattern {
			if fitsPattern(name, pattern) {
				numbers = append(numbers, having...)
			}
		}
		if p.spellings[i] == "" {
			continue
		}
		for _, number := range lists.spelling {
			if x.commands[number].spells(p.spellings[i]) {
				numbers = append(numbers, number)
			}
		}
	}
	return numbers
}
