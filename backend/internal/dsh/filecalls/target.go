package filecalls

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// Target gives what a call acts on, as the model wrote it: its command, or its paths on a line each. It is empty for
// a call with neither.
func Target(tool string, arguments gjson.Result) string {
	text := func(name string) string { return arguments.Get(name).Str }
	switch tool {
	case "str_replace_editor":
		return text("path")
	case "apply_patch":
		return patchPaths(cmp.Or(text("input"), text("patch")))
	}
	return cmp.Or(text("command"), text("file_path"), text("path"))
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
