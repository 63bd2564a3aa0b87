//go:build production || dev

package native

import (
	"runtime"
	"slices"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"

	"dsh-keeper/backend/tray"
)

const (
	// waitTimeout only turns a hang into a failure.
	waitTimeout = time.Minute
	// These are the flags of mouse_event. Each button's release is twice its press.
	leftButton, rightButton = 0x2, 0x8
)

// The tray library starts once in a process, so this is one test.
func TestTheTrayAnswersTheMouse(t *testing.T) {
	if windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() != nil {
		t.Skip("moves the mouse over Wine's tray")
	}
	clicks := make(chan string, 10)
	expect := func(want string) {
		t.Helper()
		select {
		case got := <-clicks:
			require.Equal(t, want, got)
		case <-time.After(waitTimeout):
			require.FailNow(t, "nothing happened", want)
		}
	}
	a := &app{icon: newTrayIcon(func(target tray.Target) { clicks <- "open " + string(target) }, func() { clicks <- "quit" })}
	menu := tray.Menu{Icon: tray.IconPlain, Tooltip: tray.AppName, Open: "Open", Quit: "Quit", Lines: []tray.Line{
		{Label: "Latest"}, {Label: "销售 R&D", Target: tray.PanelBin},
	}}
	a.ShowMenu(menu)
	runtime.LockOSThread()
	assert.EqualValues(t, 976, unsafe.Sizeof(iconData{}), "the size of NOTIFYICONDATAW")
	assert.True(t, trayTakesIcons())
	runtime.UnlockOSThread()
	a.started()
	await(t, "the icon", func() bool { return a.closesToTray() && iconWindow() != 0 })

	popup := openMenu(t)
	assert.Equal(t, []string{"Open", "", "(Latest)", "销售 R&&D", "", "Quit"}, popup.labels())
	popup.choose(t, "销售 R&&D")
	expect("open " + string(tray.PanelBin))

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
	for label, want := range map[string]string{"打开": "open ", "排队": "open " + string(tray.PanelQueue), "退出": "quit"} {
		popup = openMenu(t)
		assert.Equal(t, []string{"打开", "", "排队", "", "退出"}, popup.labels())
		popup.choose(t, label)
		expect(want)
	}

	removeIcon()
	await(t, "the icon to go", func() bool { return iconWindow() == 0 && ownTrayWindow() == 0 })
	assert.Empty(t, clicks)
}

func await(t *testing.T, what string, reached func() bool) {
	t.Helper()
	require.Eventually(t, reached, waitTimeout, 20*time.Millisecond, "waiting for "+what)
}

//go:uintptrescapes
func call(function string, args ...uintptr) uintptr {
	result, _, _ := user32.NewProc(function).Call(args...)
	return result
}

func visibleWindow(parent uintptr, class string) uintptr {
	window := call("FindWindowExW", parent, 0, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(class))), 0)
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
	call("GetWindowRect", window, uintptr(unsafe.Pointer(&bounds)))
	return bounds
}

func click(on windows.Rect, button uintptr) {
	call("SetCursorPos", uintptr(on.Left+on.Right)/2, uintptr(on.Top+on.Bottom)/2)
	call("mouse_event", button, 0, 0, 0, 0)
	call("mouse_event", 2*button, 0, 0, 0, 0)
}

func iconPixels() (colours []uintptr) {
	getPixel := windows.NewLazySystemDLL("gdi32.dll").NewProc("GetPixel")
	bounds, screen := boundsOf(iconWindow()), call("GetDC", 0)
	defer call("ReleaseDC", 0, screen)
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
	return popupMenu(call("SendMessageW", menuWindow(), getMenuHandle, 0, 0))
}

// labels has "" for a separator, and brackets around an item that is disabled.
func (m popupMenu) labels() (labels []string) {
	const byPosition, disabled = 0x400, 0x2
	for at := range call("GetMenuItemCount", uintptr(m)) {
		var text [100]uint16
		call("GetMenuStringW", uintptr(m), at, uintptr(unsafe.Pointer(&text)), uintptr(len(text)), byPosition)
		label := windows.UTF16ToString(text[:])
		if label != "" && call("GetMenuState", uintptr(m), at, byPosition)&disabled != 0 {
			label = "(" + label + ")"
		}
		labels = append(labels, label)
	}
	return labels
}

func (m popupMenu) choose(t *testing.T, label string) {
	var bounds windows.Rect
	at := slices.Index(m.labels(), label)
	require.NotZero(t, call("GetMenuItemRect", 0, uintptr(m), uintptr(at), uintptr(unsafe.Pointer(&bounds))), label)
	click(bounds, leftButton)
	await(t, "the menu to close", func() bool { return menuWindow() == 0 })
}
