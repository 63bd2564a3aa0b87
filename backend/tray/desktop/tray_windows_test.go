package desktop

import (
	"slices"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"

	"dsh-keeper/backend/internal/system/winmsg"
	"dsh-keeper/backend/tray"
)

const (
	// waitTimeout only turns a hang into a failure.
	waitTimeout = time.Minute
	// These are the flags of mouse_event. Each button's release is twice its press.
	leftButton, rightButton = 0x2, 0x8
)

// The tray library starts once in a process, so this is one test.
func TestTheIconOutlastsARefusalAndACancelledShutdownAndAnswersTheMouse(t *testing.T) {
	if windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() != nil {
		t.Skip("moves the mouse over Wine's tray")
	}
	clicks := make(heard, 10)
	expect := func(want string) {
		t.Helper()
		select {
		case got := <-clicks:
			require.Equal(t, want, got)
		case <-time.After(waitTimeout):
			require.FailNow(t, "nothing happened", want)
		}
	}
	passed := make(chan struct{}, 100)
	winmsg.PassForeground = func() { passed <- struct{}{} }
	firstRetry = 200 * time.Millisecond
	accept := refuseIcons(t)
	a := Start(clicks)
	menu := tray.Menu{Icon: tray.IconPlain, Tooltip: tray.AppName, Open: "Open", Quit: "Quit", Lines: []tray.Line{
		{Label: "Latest"}, {Label: "销售 R&D", Target: tray.PanelBin},
	}}
	a.ShowMenu(menu)
	await(t, "the first try", func() bool { return ownWindow() != 0 })
	first := ownWindow()
	await(t, "another try", func() bool { return ownWindow() != first })
	assert.False(t, a.HasIcon())
	accept()
	await(t, "the icon", func() bool { return a.HasIcon() && iconWindow() != 0 })

	winmsg.Call("SendMessageW", ownWindow(), winmsg.EndSession, 0, 0)
	assert.NotZero(t, iconWindow(), "a cancelled shutdown took the icon")

	popup := openMenu(t)
	assert.Equal(t, []string{"Open", "", "(Latest)", "销售 R&&D", "", "Quit"}, popup.labels())
	popup.choose(t, "销售 R&&D")
	expect("open " + tray.PanelBin.Panel)

	click(boundsOf(iconWindow()), leftButton)
	expect("open ")
	assert.Zero(t, menuWindow(), "a left click opened the menu")

	var seen [][]uintptr
	for _, icon := range []tray.Icon{tray.IconPlain, tray.IconWarning, tray.IconWaiting} {
		menu.Icon = icon
		a.ShowMenu(menu)
		await(t, "the picture of "+string(icon), func() bool {
			return !slices.ContainsFunc(seen, func(other []uintptr) bool { return slices.Equal(other, iconPixels()) })
		})
		seen = append(seen, iconPixels())
	}

	a.ShowMenu(tray.Menu{Icon: tray.IconPlain, Open: "打开", Quit: "退出", Lines: []tray.Line{{Label: "排队", Target: tray.PanelQueue}}})
	for label, want := range map[string]string{"打开": "open ", "排队": "open " + tray.PanelQueue.Panel, "退出": "quit"} {
		popup = openMenu(t)
		assert.Equal(t, []string{"打开", "", "排队", "", "退出"}, popup.labels())
		popup.choose(t, label)
		expect(want)
	}

	assert.NotEmpty(t, passed, "a click lets the window come to the front")

	winmsg.Call("SendMessageW", ownWindow(), winmsg.EndSession, 1, 0)
	require.Len(t, clicks, 1, "the logoff was answered before the work had stopped")
	expect("end")
	a.Stop()
	expect("quit")
	await(t, "the icon to go", func() bool { return iconWindow() == 0 && ownWindow() == 0 })
	assert.Empty(t, clicks)
}

// heard stands in for the tray.Tray.
type heard chan string

func (h heard) Follow(target tray.Target) { h <- "open " + target.Panel }
func (h heard) Quit()                     { h <- "quit" }
func (h heard) EndSession()               { h <- "end" }

func ownWindow() uintptr { return winmsg.OwnWindow(trayWindowClass) }

// refuseIcons has Shell_NotifyIconW fail in this process, as it does while Explorer is busy at login.
func refuseIcons(t *testing.T) (accept func()) {
	function, self := windows.NewLazySystemDLL("shell32.dll").NewProc("Shell_NotifyIconW").Addr(), windows.CurrentProcess()
	// xor eax, eax; ret
	returnFalse, original := []byte{0x31, 0xC0, 0xC3}, make([]byte, 3)
	require.NoError(t, windows.VirtualProtect(function, 3, windows.PAGE_EXECUTE_READWRITE, new(uint32)))
	require.NoError(t, windows.ReadProcessMemory(self, function, &original[0], 3, nil))
	write := func(code []byte) { require.NoError(t, windows.WriteProcessMemory(self, function, &code[0], 3, nil)) }
	write(returnFalse)
	return func() { write(original) }
}

func await(t *testing.T, what string, reached func() bool) {
	t.Helper()
	require.Eventually(t, reached, waitTimeout, 20*time.Millisecond, "waiting for "+what)
}

func visibleWindow(parent uintptr, class string) uintptr {
	window := winmsg.Call("FindWindowExW", parent, 0, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(class))), 0)
	if !windows.IsWindowVisible(windows.HWND(window)) {
		return 0
	}
	return window
}

func iconWindow() uintptr {
	return visibleWindow(visibleWindow(0, "__winex11_standalone_tray"), "__winex11_tray_icon")
}

func menuWindow() uintptr { return visibleWindow(0, "#32768") }

func boundsOf(window uintptr) (bounds windows.Rect) {
	winmsg.Call("GetWindowRect", window, uintptr(unsafe.Pointer(&bounds)))
	return bounds
}

func click(on windows.Rect, button uintptr) {
	winmsg.Call("SetCursorPos", uintptr(on.Left+on.Right)/2, uintptr(on.Top+on.Bottom)/2)
	winmsg.Call("mouse_event", button, 0, 0, 0, 0)
	winmsg.Call("mouse_event", 2*button, 0, 0, 0, 0)
}

func iconPixels() (colours []uintptr) {
	getPixel := windows.NewLazySystemDLL("gdi32.dll").NewProc("GetPixel")
	bounds, screen := boundsOf(iconWindow()), winmsg.Call("GetDC", 0)
	defer winmsg.Call("ReleaseDC", 0, screen)
	for y := bounds.Top; y < bounds.Bottom; y++ {
		for x := bounds.Left; x < bounds.Right; x++ {
			colour, _, _ := getPixel.Call(screen, uintptr(x), uintptr(y))
			colours = append(colours, colour)
		}
	}
	return colours
}

// popupMenu is the handle of a menu that is on the screen.
type popupMenu uintptr

func openMenu(t *testing.T) popupMenu {
	const getMenuHandle = 0x1E1
	click(boundsOf(iconWindow()), rightButton)
	await(t, "the menu", func() bool { return menuWindow() != 0 })
	return popupMenu(winmsg.Call("SendMessageW", menuWindow(), getMenuHandle, 0, 0))
}

// labels has "" for a separator, and brackets around an item that is disabled.
func (m popupMenu) labels() (labels []string) {
	const byPosition, disabled = 0x400, 0x2
	for at := range winmsg.Call("GetMenuItemCount", uintptr(m)) {
		var text [100]uint16
		winmsg.Call("GetMenuStringW", uintptr(m), at, uintptr(unsafe.Pointer(&text)), uintptr(len(text)), byPosition)
		label := windows.UTF16ToString(text[:])
		if label != "" && winmsg.Call("GetMenuState", uintptr(m), at, byPosition)&disabled != 0 {
			label = "(" + label + ")"
		}
		labels = append(labels, label)
	}
	return labels
}

func (m popupMenu) choose(t *testing.T, label string) {
	var bounds windows.Rect
	at := slices.Index(m.labels(), label)
	require.NotZero(t, winmsg.Call("GetMenuItemRect", 0, uintptr(m), uintptr(at), uintptr(unsafe.Pointer(&bounds))), label)
	click(bounds, leftButton)
	await(t, "the menu to close", func() bool { return menuWindow() == 0 })
}
