package recycle

import (
	"sync"
	"sync/atomic"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// tsfRecycleIfPossible is missing from a delete's flags when Windows means to destroy the item.
const tsfRecycleIfPossible = 0x80

var (
	iidUnknown      = mustGUID("{00000000-0000-0000-C000-000000000046}")
	iidProgressSink = mustGUID("{04B0F1A7-9490-44BC-96E1-4296A31252E2}")
)

// sink is an IFileOperationProgressSink that vetoes a permanent delete, and records what became of the item.
type sink struct {
	// methods must come first: that is what makes the struct a COM object.
	methods    *uintptr
	references atomic.Int32

	vetoed, recycled, destroyed bool
	failure                     error
}

// referenced keeps each sink from the garbage collector, which cannot see that Windows still holds it.
var referenced sync.Map

// newSink gives a sink with one reference, which is the caller's to release.
func newSink() *sink {
	s := &sink{methods: &sinkMethods()[0]}
	s.addReference()
	referenced.Store(s, true)
	return s
}

// sinkMethods is made once, because Go never frees a callback.
// Each needs its exact number of arguments: on 32-bit Windows the callee pops them.
var sinkMethods = sync.OnceValue(func() []uintptr {
	ignore0 := func(_ uintptr) uintptr { return 0 }
	ignore1 := func(_, _ uintptr) uintptr { return 0 }
	ignore2 := func(_, _, _ uintptr) uintptr { return 0 }
	ignore3 := func(_, _, _, _ uintptr) uintptr { return 0 }
	ignore4 := func(_, _, _, _, _ uintptr) uintptr { return 0 }
	ignore5 := func(_, _, _, _, _, _ uintptr) uintptr { return 0 }
	ignore6 := func(_, _, _, _, _, _, _ uintptr) uintptr { return 0 }
	ignore7 := func(_, _, _, _, _, _, _, _ uintptr) uintptr { return 0 }
	var table []uintptr
	for _, method := range []any{
		(*sink).queryInterface, (*sink).addReference, (*sink).release,
		ignore0, ignore1, // StartOperations, FinishOperations
		ignore3, ignore5, // PreRenameItem, PostRenameItem
		ignore4, ignore6, // PreMoveItem, PostMoveItem
		ignore4, ignore6, // PreCopyItem, PostCopyItem
		(*sink).preDeleteItem, (*sink).postDeleteItem,
		ignore3, ignore7, // PreNewItem, PostNewItem
		ignore2,                   // UpdateProgress
		ignore0, ignore0, ignore0, // ResetTimer, PauseTimer, ResumeTimer
	} {
		table = append(table, syscall.NewCallback(method))
	}
	return table
})

func (s *sink) queryInterface(iid *windows.GUID, object *uintptr) uintptr {
	if object == nil {
		return uintptr(windows.E_POINTER)
	}
	if *iid != iidUnknown && *iid != iidProgressSink {
		*object = 0
		return uintptr(windows.E_NOINTERFACE)
	}
	s.addReference()
	*object = uintptr(unsafe.Pointer(s))
	return uintptr(windows.S_OK)
}

func (s *sink) addReference() uintptr { return uintptr(s.references.Add(1)) }

func (s *sink) release() uintptr {
	left := s.references.Add(-1)
	if left == 0 {
		referenced.Delete(s)
	}
	return uintptr(left)
}

func (s *sink) preDeleteItem(flags, _ uintptr) uintptr {
	if flags&tsfRecycleIfPossible == 0 {
		s.vetoed = true
		return uintptr(windows.E_ABORT)
	}
	return uintptr(windows.S_OK)
}

func (s *sink) postDeleteItem(_, _, result, itemInBin uintptr) uintptr {
	switch err := asError(result); {
	case err != nil:
		s.failure = err
	case itemInBin == 0:
		s.destroyed = true
	default:
		s.recycled = true
	}
	return uintptr(windows.S_OK)
}
