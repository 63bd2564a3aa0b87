//go:build unix

package autostart

import (
	"fmt"
	"path/filepath"
	"strings"
)

const desktopGroup = "[Desktop Entry]"

// An argument is escaped twice: within its quotes, and then as part of a value.
var (
	escapeArgument = strings.NewReplacer(`"`, `\"`, "`", "\\`", `$`, `\$`, `\`, `\\`, `%`, `%%`)
	escapeValue    = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\t", `\t`, "\r", `\r`)
	unescapeValue  = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\t`, "\t", `\r`, "\r", `\s`, " ")
)

// desktopEntry follows the Desktop Application Autostart Specification.
func desktopEntry(config string) fileEntry {
	return fileEntry{filepath.Join(config, "autostart", "dsh-keeper.desktop"), formatDesktopEntry, parseDesktopEntry}
}

func formatDesktopEntry(command []string) []byte {
	quoted := make([]string, len(command))
	for i, argument := range command {
		quoted[i] = `"` + escapeArgument.Replace(argument) + `"`
	}
	return fmt.Appendf(nil, "%s\nType=Application\nName=%s\nTryExec=%s\nExec=%s\nTerminal=false\nStartupNotify=false\n",
		desktopGroup, appName, escapeValue.Replace(command[0]), escapeValue.Replace(strings.Join(quoted, " ")))
}

// parseDesktopEntry knows both ways in which a desktop's settings switch an entry off.
func parseDesktopEntry(text []byte) (program string, on bool) {
	values, group := map[string]string{}, ""
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, "[") {
			group = strings.TrimSpace(line)
		} else if key, value, found := strings.Cut(line, "="); found && group == desktopGroup {
			values[strings.TrimSpace(key)] = strings.TrimSpace(value)
		}
	}
	off := values["Hidden"] == "true" || values["X-GNOME-Autostart-enabled"] == "false"
	return unescapeValue.Replace(values["TryExec"]), values["Exec"] != "" && !off
}
