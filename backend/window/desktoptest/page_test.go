//go:build desktoptest && linux

package desktoptest

import (
	"regexp"

	"github.com/godbus/dbus/v5"
	"github.com/stretchr/testify/require"
)

const accessible = "org.a11y.atspi.Accessible"

// The roles, as AT-SPI numbers them. Their names differ between toolkits.
const (
	roleButton  uint32 = 43
	roleRadio   uint32 = 44
	roleHeading uint32 = 83
	roleTable   uint32 = 55
)

const stateEnabled = 1 << 8

// page reads and presses the real window as a screen reader does, through AT-SPI.
type page struct {
	*session
	accessibility *dbus.Conn
}

type element struct {
	Owner string
	Path  dbus.ObjectPath
}

// newPage starts the accessibility bus, so call it before the app is launched.
func (s *session) newPage() *page {
	var address string
	require.NoError(s.t, s.bus.Object("org.a11y.Bus", "/org/a11y/bus").Call("org.a11y.Bus.GetAddress", 0).Store(&address))
	return &page{s, s.connect(address)}
}

func (p *page) object(e element) dbus.BusObject { return p.accessibility.Object(e.Owner, e.Path) }

// children goes by index, because GetChildren leaves out the page, which lives in another process.
func (p *page) children(of element) (children []element) {
	var count int32
	_ = p.object(of).StoreProperty(accessible+".ChildCount", &count)
	for index := range count {
		var child element
		if p.object(of).Call(accessible+".GetChildAtIndex", 0, index).Store(&child) == nil {
			children = append(children, child)
		}
	}
	return children
}

// search ignores errors, since the page may drop an element while it is being read.
func (p *page) search(from element, role uint32, name *regexp.Regexp) (element, bool) {
	var hasRole uint32
	var hasName string
	object := p.object(from)
	_ = object.Call(accessible+".GetRole", 0).Store(&hasRole)
	if hasRole == role && object.StoreProperty(accessible+".Name", &hasName) == nil && name.MatchString(hasName) {
		return from, true
	}
	// A table's many cells would make every search slow.
	if hasRole == roleTable {
		return element{}, false
	}
	for _, child := range p.children(from) {
		if found, ok := p.search(child, role, name); ok {
			return found, true
		}
	}
	return element{}, false
}

func (p *page) find(role uint32, pattern string) (found element) {
	p.t.Helper()
	root, name := element{"org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root"}, regexp.MustCompile(pattern)
	p.waitFor(pattern+" in the page", func() (ok bool) {
		found, ok = p.search(root, role, name)
		return ok
	})
	return found
}

func (p *page) waitForHeading(text string) {
	p.t.Helper()
	p.find(roleHeading, "^"+regexp.QuoteMeta(text)+"$")
}

func (p *page) press(pattern string) {
	p.t.Helper()
	p.activate(roleButton, pattern)
}

func (p *page) activate(role uint32, pattern string) {
	p.t.Helper()
	var button dbus.BusObject
	p.waitFor(pattern+" to be enabled", func() bool {
		var states []uint32
		button = p.object(p.find(role, pattern))
		return button.Call(accessible+".GetState", 0).Store(&states) == nil && states[0]&stateEnabled != 0
	})
	require.NoError(p.t, button.Call("org.a11y.atspi.Action.DoAction", 0, int32(0)).Err)
}
