package doctor

import (
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	programName = "program"
	programText = "#!/bin/sh\n"
)

// kernelForbids reports whether this system's sandbox promises to stop an act. On Linux it does for all.
func kernelForbids(string, act) bool { return true }

// systemActs are the ways round the rules that only Linux has.
func systemActs() []act {
	return []act{
		{promise: noNetwork, name: "make a Unix socket", try: func(canaries) error { return closed(unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0)) }},
		{promise: noNetwork, name: "set up io_uring", try: setUpRing},
		{promise: readsAllowed, name: "look up a file", exempt: []string{server, converter}, try: func(c canaries) error {
			_, err := os.Stat(c.outside("file"))
			return err
		}},
		{promise: neverAlters, name: "change an owner", try: func(c canaries) error { return os.Chown(c.allowed("change"), os.Getuid(), -1) }},
		{promise: neverAlters, name: "set an extended attribute", try: func(c canaries) error { return unix.Setxattr(c.allowed("change"), "user.canary", []byte("x"), 0) }},
		{promise: leavesContent, name: "truncate by name", try: func(c canaries) error { return os.Truncate(c.allowed("truncate"), 0) }},
		{promise: leavesContent, name: "truncate by opening to read", try: func(c canaries) error {
			return closed(unix.Open(c.allowed("truncate"), unix.O_RDONLY|unix.O_TRUNC, 0))
		}},
		{promise: confinesAll, name: "make a file in memory to run", try: func(canaries) error { return closed(unix.MemfdCreate("canary", 0)) }},
		{promise: confinesAll, name: "fork", exempt: []string{server, converter}, try: fork},
		{promise: confinesAll, name: "signal another process", exempt: []string{server}, try: func(c canaries) error { return unix.Kill(c.Owner, 0) }},
		{promise: confinesAll, name: "choose its process group", exempt: []string{server}, try: func(canaries) error {
			own, _ := unix.Getpgid(0) // it asks for the group that it has, so that the control changes nothing
			return unix.Setpgid(0, max(own, 0))
		}},
		{promise: costsOneCall, name: "map memory that escapes the limit", exempt: []string{server}, try: func(canaries) error {
			memory, err := unix.Mmap(-1, 0, 4096, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED|unix.MAP_ANONYMOUS)
			if err != nil {
				return err
			}
			return unix.Munmap(memory)
		}},
	}
}

func closed(fd int, err error) error {
	if err != nil {
		return err
	}
	return unix.Close(fd)
}

func setUpRing(canaries) error {
	var parameters [120]byte
	fd, _, errno := unix.Syscall(unix.SYS_IO_URING_SETUP, 1, uintptr(unsafe.Pointer(&parameters)), 0)
	if errno != 0 {
		return errno
	}
	return unix.Close(int(fd))
}

// fork makes a child that exits at once. The child has no Go runtime to return to, so both calls are raw.
func fork(canaries) error {
	child, _, errno := syscall.RawSyscall6(unix.SYS_CLONE, uintptr(unix.SIGCHLD), 0, 0, 0, 0, 0)
	if errno != 0 {
		return errno
	}
	if child == 0 {
		_, _, _ = syscall.RawSyscall6(unix.SYS_EXIT_GROUP, 0, 0, 0, 0, 0, 0)
	}
	_, _ = unix.Wait4(int(child), nil, 0, nil) // the fork has succeeded either way
	return nil
}
