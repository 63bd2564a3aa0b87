//go:build unix

package autostart

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"path/filepath"
)

// bundleID is the one in Info.plist. It lets System Settings show the entry under the app's name.
const bundleID = "app.dsh-keeper"

const agentText = xml.Header + `<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>%[1]s</string>
  <key>AssociatedBundleIdentifiers</key><string>%[1]s</string>
  <key>ProgramArguments</key><array>%[2]s</array>
  <key>RunAtLoad</key><true/>
  <key>LimitLoadToSessionType</key><string>Aqua</string>
  <key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
`

// launchAgent is read by launchd at the next login. Loading it now would start a second Keeper.
func launchAgent(home string) fileEntry {
	return fileEntry{filepath.Join(home, "Library", "LaunchAgents", bundleID+".plist"), formatLaunchAgent, parseLaunchAgent}
}

func formatLaunchAgent(command []string) []byte {
	var arguments bytes.Buffer
	for _, argument := range command {
		arguments.WriteString("<string>")
		_ = xml.EscapeText(&arguments, []byte(argument))
		arguments.WriteString("</string>")
	}
	return fmt.Appendf(nil, agentText, bundleID, &arguments)
}

func parseLaunchAgent(text []byte) (program string, on bool) {
	var plist struct {
		Dict struct {
			// Items alternate between a key and its value.
			Items []struct {
				XMLName xml.Name
				Text    string   `xml:",chardata"`
				Strings []string `xml:"string"`
			} `xml:",any"`
		} `xml:"dict"`
	}
	if xml.Unmarshal(text, &plist) != nil {
		return "", false
	}
	isTrue, items := map[string]bool{}, plist.Dict.Items
	for i := 0; i+1 < len(items); i += 2 {
		key, value := items[i].Text, items[i+1]
		isTrue[key] = value.XMLName.Local == "true"
		if key == "ProgramArguments" && len(value.Strings) > 0 {
			program = value.Strings[0]
		}
	}
	return program, isTrue["RunAtLoad"] && !isTrue["Disabled"]
}
