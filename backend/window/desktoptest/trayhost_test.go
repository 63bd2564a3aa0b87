//go:build desktoptest && linux

package desktoptest

import (
	"bytes"
	"image/png"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/godbus/dbus/v5"
	"github.com/godbus/dbus/v5/prop"
	"github.com/stretchr/testify/require"
)

const (
	watcherName = "org.kde.StatusNotifierWatcher"
	watcherPath = "/StatusNotifierWatcher"
	itemName    = "org.kde.StatusNotifierItem"
)

// trayHost plays the desktop's panel: the app registers its icon here, and the test reads and clicks its menu.
type trayHost struct {
	*session
	item atomic.Pointer[element]
}

func (s *session) newTrayHost() *trayHost {
	host := &trayHost{session: s}
	require.NoError(s.t, s.bus.ExportMethodTable(map[string]any{
		"RegisterStatusNotifierItem": func(sender dbus.Sender, path string) *dbus.Error {
			host.item.Store(&element{string(sender), dbus.ObjectPath(path)})
			return nil
		},
	}, watcherPath, watcherName))
	_, err := prop.Export(s.bus, watcherPath, prop.Map{watcherName: {"IsStatusNotifierHostRegistered": {Value: true}}})
	require.NoError(s.t, err)
	_, err = s.bus.RequestName(watcherName, 0)
	require.NoError(s.t, err)
	return host
}

func (h *trayHost) readProperty(name string, value any) bool {
	item := h.item.Load()
	return item != nil && h.bus.Object(item.Owner, item.Path).StoreProperty(itemName+"."+name, value) == nil
}

func (h *trayHost) waitForIcon(name string) {
	h.t.Helper()
	file, err := os.Open("../../tray/desktop/icons/" + name + ".png")
	require.NoError(h.t, err)
	defer file.Close()
	picture, err := png.Decode(file)
	require.NoError(h.t, err)
	h.waitFor("the icon "+name, func() bool {
		var shown []struct {
			Width, Height int32
			ARGB          []byte
		}
		if !h.readProperty("IconPixmap", &shown) || len(shown) == 0 || int(shown[0].Width) != picture.Bounds().Dx() {
			return false
		}
		for at, width := 0, int(shown[0].Width); at < len(shown[0].ARGB)/4; at++ {
			r, g, b, a := picture.At(at%width, at/width).RGBA()
			if a == 0xffff && !bytes.Equal(shown[0].ARGB[4*at:4*at+4], []byte{0xff, byte(r), byte(g), byte(b)}) {
				return false
			}
		}
		return true
	})
}

type menuNode struct {
	ID         int32
	Properties map[string]dbus.Variant
	Children   []dbus.Variant
}

// menu gives the visible labels in order, and a click for each.
func (h *trayHost) menu() (labels []string, clicks []func()) {
	var path dbus.ObjectPath
	if !h.readProperty("Menu", &path) {
		return nil, nil
	}
	menu := h.bus.Object(h.item.Load().Owner, path)
	var revision uint32
	var root menuNode
	_ = menu.Call("com.canonical.dbusmenu.GetLayout", 0, int32(0), int32(1), []string{}).Store(&revision, &root)
	for _, child := range root.Children {
		var node menuNode
		require.NoError(h.t, child.Store(&node))
		if label, _ := node.Properties["label"].Value().(string); label != "" && node.Properties["visible"].Value() != false {
			labels = append(labels, label)
			clicks = append(clicks, func() {
				menu.Call("com.canonical.dbusmenu.Event", dbus.FlagNoReplyExpected, node.ID, "clicked", dbus.MakeVariant(""), uint32(0))
			})
		}
	}
	return labels, clicks
}

// waitForLine gives the click of the first line that starts with prefix.
func (h *trayHost) waitForLine(prefix string) (click func()) {
	h.t.Helper()
	h.waitFor(prefix+" in the tray's menu", func() bool {
		labels, clicks := h.menu()
		if at := slices.IndexFunc(labels, func(label string) bool { return strings.HasPrefix(label, prefix) }); at >= 0 {
			click = clicks[at]
		}
		return click != nil
	})
	return click
}

func (h *trayHost) click(prefix string) {
	h.t.Helper()
	h.waitForLine(prefix)()
}
