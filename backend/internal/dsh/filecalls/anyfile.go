package filecalls

import (
	"slices"
	"strings"

	"dsh-keeper/backend/internal/lazy"
)

const (
	argument = `(?:"[^"]*"|'[^']*'|\\ |[^\s"';|&])+`
	removers = `rm|rmdir|unlink|shred|mv|del|erase|rd|ri|move|ren|remove-item|move-item|rename-item|rimraf|trash`
)

var (
	// rewritesTree matches what changes a working tree without naming anything in it.
	rewritesTree = lazy.Regexp(`\bgit(?:\.exe)?["']?(?:\s+(?:-c|--git-dir|--work-tree)\s+` + argument + `|\s+-` + argument + `)*\s+` +
		`(?:(?:reset|stash|clean|checkout|switch|pull|merge|rebase|revert|cherry-pick|apply|am|bisect|read-tree|sparse-checkout|` +
		`submodule|filter-branch|filter-repo)\b|(?:restore|rm)\b[^;|&\n]*\s(?:["']?:|--pathspec-from-file))|` +
		`\b(?:gh (?:pr (?:checkout|merge)|co|repo sync)|glab mr checkout|(?:svn|hg) (?:update|up|revert|switch|checkout|merge|purge))\b|` +
		`(?:^|[;|&\n(])\s*patch\s+[-<]|\s!\(`)
	// removesUnknown matches the removal of whatever a variable or another command gives.
	removesUnknown = lazy.Regexp(`(?:^|[\s;|&({"'])(?:` + removers + `)(?:\s[^;|&\n]*?)?\s"?` +
		`(?:(?:\$\{[^}]*\}|\$(?:env:)?\w+(?:\.fullname)?|\$@|%\w+%|%%?\w)"?[/\\]?(?:$|[\s;|&)}"'])|\$\(|` + "`)")
	// listing matches a command that lists files: what precedes it, its name, its arguments, and a pipe after it.
	listing = lazy.Regexp(`(^|[;&\n{"']|[(=` + "`" + `])\s*(ls|dir|gci|get-childitem|find|fd|rg|grep|git (?:ls-files|grep|diff|status))` +
		`((?:[ \t]+(?:"[^"]*"|'[^']*'|[^\s;|&)` + "`" + `])+)*)[ \t]*(\|?)`)
	// consumer matches what does something to each file that it is given.
	consumer = lazy.Regexp(`\b(?:xargs|parallel|foreach|for|while|sed|perl|set-content|clear-content|` + removers + `)\b|\|\s*%|\.delete\(`)
	findActs = lazy.Regexp(`\s-(?:delete|exec|execdir|ok|x)\b`)
	// narrowFind starts in a folder that it names, or asks for a name with no alternative.
	narrowFind = lazy.Regexp(`^\s*[^\s\\(!-]|\s-i?(?:name|path)\s`)
	negation   = lazy.Regexp(`\s(?:\\?!|-not|-o|-or|-prune)\s`)
	// notOperands are the options of a listing, with the values that name nothing which is listed.
	notOperands = lazy.Regexp(`\s(?:-(?:exclude|depth|erroraction|ea|attributes|-ignore|-exclude|i|x)\s+` + argument +
		`(?:\s*,\s*` + argument + `)*|-\S*|/[a-z](?::\S+)?\b)`)
	// listsOwnFolder matches a program's ways to reach the folder that it runs in.
	listsOwnFolder = lazy.Regexp(`\b(?:getcwd|cwd|listdir|scandir|path|getcurrentdirectory)\(\)`)
)

// mayChangeAnyFile says that a command may change any file of the folder that it runs in, though it names none.
func mayChangeAnyFile(text string) bool {
	return rewritesTree().MatchString(text) || removesUnknown().MatchString(text) || listsOwnFolder().MatchString(text) ||
		slices.ContainsFunc(listing().FindAllStringSubmatch(text, -1), func(found []string) bool {
			before, name, arguments, pipe := found[1], found[2], found[3], found[4]
			isPassedOn := pipe != "" || strings.ContainsAny(before, "(=`'")
			return (isPassedOn && consumer().MatchString(text) || findActs().MatchString(arguments)) && listsAll(name, arguments)
		})
}

// listsAll errs towards yes: a search's pattern cannot be told from its folder.
func listsAll(name, arguments string) bool {
	switch name {
	case "find":
		return !narrowFind().MatchString(arguments) || negation().MatchString(arguments)
	case "ls", "dir", "gci", "get-childitem", "git ls-files":
		return strings.Trim(notOperands().ReplaceAllString(arguments, ""), ` "'`) == ""
	}
	return true
}
