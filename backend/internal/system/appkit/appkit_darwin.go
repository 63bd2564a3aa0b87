package appkit

import (
	"errors"

	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"
)

// Install changes Wails's delegate class. Call it before Wails runs, since AppKit asks only once what a delegate can do.
func (d Delegate) Install() error {
	class := objc.GetClass("AppDelegate")
	if class == 0 {
		return errors.New("no class AppDelegate")
	}
	library, err := purego.Dlopen("/usr/lib/libobjc.A.dylib", purego.RTLD_GLOBAL|purego.RTLD_LAZY)
	if err != nil {
		return err
	}
	// It adds a method that the class lacks.
	var replace func(class objc.Class, name objc.SEL, method objc.IMP, types string) objc.IMP
	purego.RegisterLibFunc(&replace, library, "class_replaceMethod")

	reply := objc.RegisterName("keeperReplyToTerminate:")
	replace(class, reply, objc.NewIMP(func(_ objc.ID, _ objc.SEL, app objc.ID) {
		app.Send(objc.RegisterName("replyToApplicationShouldTerminate:"), true)
	}), "v@:@")
	replace(class, objc.RegisterName("applicationShouldTerminate:"), objc.NewIMP(func(self objc.ID, _ objc.SEL, app objc.ID) uint {
		return d.shouldTerminate(func() {
			self.Send(objc.RegisterName("performSelectorOnMainThread:withObject:waitUntilDone:"), reply, app, false)
		})
	}), "Q@:@")
	replace(class, objc.RegisterName("applicationShouldHandleReopen:hasVisibleWindows:"), objc.NewIMP(func(objc.ID, objc.SEL, objc.ID, bool) bool {
		return d.shouldReopen()
	}), "B@:@B")
	return nil
}
