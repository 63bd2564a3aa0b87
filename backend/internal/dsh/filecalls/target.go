package filecalls

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// Target gives what a call acts on, as the model wrote it: its command, or its paths on a line each. It is empty for
// any other tool, where an argument with such a name may be only a part, or a decoy.
func Target(tool string, arguments gjson.Result) string {
	// Of two keys with one name DSH takes the last, and gjson the first.
	text := map[string]string{}
	for name, value := range arguments.ForEach {
		text[name.Str] = value.Str
	}
	switch tool {
	case "bash", "pwsh":
		return text["command"]
	case "read", "write", "edit":
		return text["file_path"]
	case "str_replace_editor":
		return text["path"]
	case "apply_patch":
		return patchPaths(cmp.Or(text["input"], text["patch"]))
	}
	return ""
}

func patchPaths(patch string) string {
	var paths []string
	for _, operation := range parsePatch(patch, "") {
		if paths = append(paths, operation.path); operation.moveTo != "" {
			paths = append(paths, operation.moveTo)
		}
	}
	// A patch that was cut short may name more.
	if len(paths) > 0 && !strings.Contains(patch, "*** End Patch") {
		paths = append(paths, "…")
	}
	return strings.Join(paths, "\n")
}
