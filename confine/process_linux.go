package confine

import (
	"errors"
	"math"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
	"kernel.org/pub/linux/libs/security/libcap/psx"
)

// closeInheritedOnExec keeps a file that the parent left open from reaching the processes that this one starts.
func closeInheritedOnExec() error {
	if unix.CloseRange(3, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC) == nil {
		return nil
	}
	return closeListedOnExec("/proc/self/fd") // before Linux 5.11
}

// dropCapabilities leaves root only the one that lets it read its users' files.
// With no-new-privs set, running a program cannot bring the others back.
func dropCapabilities() error {
	header := &unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	sets := new([2]unix.CapUserData)
	if err := unix.Capget(header, &sets[0]); err != nil {
		return err
	}
	kept := sets[0].Permitted & (1 << unix.CAP_DAC_OVERRIDE)
	if sets[0].Permitted == kept && sets[1].Permitted == 0 {
		return nil
	}
	*sets = [2]unix.CapUserData{{Effective: kept, Permitted: kept}}
	var pinner runtime.Pinner
	pinner.Pin(header)
	pinner.Pin(sets)
	defer pinner.Unpin()
	// Capabilities belong to threads, so every thread makes the call.
	if _, _, errno := psx.Syscall3(unix.SYS_CAPSET, uintptr(unsafe.Pointer(header)), uintptr(unsafe.Pointer(sets)), 0); errno != 0 {
		return errno
	}
	return nil
}

// limitResources bounds memory by RLIMIT_DATA, since RLIMIT_AS would count the space that Go only reserves.
func limitResources(w Worker) error {
	err := lower(unix.RLIMIT_DATA, w.Memory)
	if w.FileSize > 0 {
		err = errors.Join(err, lower(unix.RLIMIT_FSIZE, w.FileSize))
	}
	return err
}
