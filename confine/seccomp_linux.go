package confine

import (
	"embed"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/glovebox-mcp/glovebox/confine/internal/syscalls"
)

//go:generate go run -tags libseccomp ./internal/compile filters

// filters holds the tables of package syscalls, compiled to BPF.
//
//go:embed filters/*.bpf
var filters embed.FS

// restrictCalls loads the named filter on every thread, and checks that it took hold.
func restrictCalls(name string) error {
	program, err := filterProgram(name, runtime.GOARCH, uint32(os.Getpid()))
	if err != nil {
		return err
	}
	// No-new-privs belongs to a thread; loading with TSYNC then copies it to the others.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	header := unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]}
	thread, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&header)))
	if errno != 0 {
		return errno
	}
	if thread != 0 {
		return fmt.Errorf("thread %d could not take the filter", thread)
	}
	if socket, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0); err == nil {
		return errors.Join(errNotEnforced, unix.Close(socket))
	}
	return nil
}

// filterProgram decodes a compiled filter, with pid in place of syscalls.OwnPID.
func filterProgram(name, arch string, pid uint32) ([]unix.SockFilter, error) {
	code, err := filters.ReadFile("filters/" + name + "_" + arch + ".bpf")
	if err != nil {
		return nil, fmt.Errorf("there is no filter for %s", arch)
	}
	program := make([]unix.SockFilter, len(code)/8)
	for i := range program {
		b := code[8*i:]
		program[i] = unix.SockFilter{Code: binary.LittleEndian.Uint16(b), Jt: b[2], Jf: b[3], K: binary.LittleEndian.Uint32(b[4:])}
		if program[i].K == syscalls.OwnPID {
			program[i].K = pid
		}
	}
	return program, nil
}
