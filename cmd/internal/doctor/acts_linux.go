package doctor

import (
	"debug/elf"
	"encoding/binary"
	"os"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

const programName = "program"

// program returns a static executable that exits at once. A script would be refused for its interpreter, and prove nothing about itself.
func program() []byte {
	const base, headerSize, segmentSize = 0x400000, 64, 56
	machine, code := elf.EM_X86_64, "\x31\xff\xb8\x3c\x00\x00\x00\x0f\x05" // exit(0)
	if runtime.GOARCH == "arm64" {
		machine, code = elf.EM_AARCH64, "\x00\x00\x80\xd2\xa8\x0b\x80\xd2\x01\x00\x00\xd4"
	}
	size := uint64(headerSize + segmentSize + len(code))
	headers, _ := binary.Append(nil, binary.LittleEndian, struct { // both have a fixed size
		Header  elf.Header64
		Segment elf.Prog64
	}{
		elf.Header64{
			Ident: [16]byte{0x7f, 'E', 'L', 'F', byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), 1}, Type: uint16(elf.ET_EXEC), Machine: uint16(machine), Version: 1,
			Entry: base + headerSize + segmentSize, Phoff: headerSize, Ehsize: headerSize, Phentsize: segmentSize, Phnum: 1,
		},
		elf.Prog64{Type: uint32(elf.PT_LOAD), Flags: uint32(elf.PF_R | elf.PF_X), Vaddr: base, Filesz: size, Memsz: size, Align: 0x10000},
	})
	return append(headers, code...)
}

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
