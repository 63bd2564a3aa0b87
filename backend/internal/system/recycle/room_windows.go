package recycle

import (
	"path/filepath"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// reuseFactor is how many times longer than it took an answer is kept. Windows lists the whole bin for each, which
// takes seconds for a large one.
const reuseFactor = 10

var (
	queryRecycleBin = windows.NewLazySystemDLL("shell32.dll").NewProc("SHQueryRecycleBinW")
	systemRoom      = room{query: func(root string) (uint64, error) { return bytesInBin(queryRecycleBin, root) }}
)

// room keeps a drive's bin within its size, past which Windows destroys the oldest items without a word.
type room struct {
	query func(root string) (used uint64, err error)

	mutex sync.Mutex
	// used is the last answer for the drive at root, plus what was sent since.
	root       string
	used       uint64
	validUntil time.Time
}

// use calls send only if a folder of this size fits beside what the bin holds.
func (r *room) use(drive bin, path string, size uint64, send func() error) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if began := time.Now(); r.root != drive.root || !began.Before(r.validUntil) {
		used, err := r.query(drive.root)
		if err != nil {
			return wording.New("recycle-room-unknown", "path", path, "detail", wording.Detail(err))
		}
		r.root, r.used, r.validUntil = drive.root, used, time.Now().Add(reuseFactor*time.Since(began))
	}
	if r.used+size > drive.usable() {
		return wording.New("recycle-no-room", "path", path, "limit", drive.megabytes())
	}
	// Also after a failure, because Windows may have taken it without saying so.
	r.used += size
	return send()
}

func bytesInBin(query *windows.LazyProc, root string) (uint64, error) {
	// This is SHQUERYRBINFO. Go aligns it as Windows does: 20 bytes on 32 bits, and 24 on 64.
	var info struct {
		size         uint32
		bytes, items uint64
	}
	info.size = uint32(unsafe.Sizeof(info))
	err := inApartment(func() error {
		result, _, _ := query.Call(uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(root))), uintptr(unsafe.Pointer(&info)))
		return asError(result)
	})
	if err != nil && wasNeverUsed(root) {
		return 0, nil
	}
	return info.bytes, err
}

// wasNeverUsed says that this user's bin has no folder on the drive yet.
func wasNeverUsed(root string) bool {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	return err == nil && fsx.IsAbsent(filepath.Join(root, "$Recycle.Bin", user.User.Sid.String()))
}
