package syscalls

// The kernel's values, which are the same on amd64 and arm64.
const (
	mapShared, mapAnonymous, mapGrowsDown = 0x1, 0x20, 0x100

	cloneThread = 0x10000
	// cloneForbidden is every namespace, CLONE_PARENT, CLONE_PTRACE and CLONE_UNTRACED.
	cloneForbidden = 0x7e020000 | 0x8000 | 0x2000 | 0x800000

	accessMode, writeOnly, readWrite, truncate = 0x3, 0x1, 0x2, 0x200

	fDupFD, fGetFD, fSetFD, fGetFL, fSetFL, fDupFDCloexec = 0, 1, 2, 3, 4, 1030

	tcGets, windowSize = 0x5401, 0x5413

	prSetDeathSignal, prSetName, prReadCapability, prSetNoNewPrivs = 1, 15, 23, 38
)

// worker is all that a process needs in order to compute on files that it already holds.
func worker() []Rule {
	return []Rule{
		{"read readv pread64 write writev pwrite64 lseek fstat close", nil, "the inputs, the spool and the pipes"},
		{"fcntl", is(1, fGetFD), "Go inspects a handle"},
		{"fcntl", is(1, fGetFL), "Go inspects a handle"},

		{"mmap", masked(3, mapShared|mapGrowsDown, 0), "private memory; shared and stack mappings would escape RLIMIT_DATA"},
		{"munmap mremap madvise brk", nil, "memory"},
		{"mprotect", nil, "wasm memory grows, and compiled wasm becomes executable"},

		{"clone", masked(0, cloneThread|cloneForbidden, cloneThread), "threads, and no processes"},
		{"futex sched_yield sched_getaffinity getpid gettid exit exit_group", nil, "threads"},
		{"set_robust_list rseq", nil, "glibc's threads, in a build with cgo"},
		{"rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall", nil, "Go's signal handlers"},
		{"tgkill", is(0, OwnPID), "Go preempts its own threads"},

		{"clock_gettime gettimeofday nanosleep clock_nanosleep", nil, "time"},
		{"epoll_create1 epoll_ctl epoll_pwait eventfd2", nil, "Go's timers"},
		{"getrandom", nil, "keys, salts and identifiers"},
	}
}

// converter adds starting a dynamically linked program, and what ffmpeg and tesseract do.
// Landlock decides which files these calls reach.
func converter() []Rule {
	return []Rule{
		{"clone", masked(0, cloneForbidden, 0), "starting the program; with no setpgid or setsid it stays in the job's process group"},
		{"execve wait4 waitid pipe2 dup2 dup3 chdir getppid", nil, "starting the program"},
		{"fcntl", is(1, fDupFD), "starting the program"},
		{"fcntl", is(1, fDupFDCloexec), "starting the program"},
		{"fcntl", is(1, fSetFD), "starting the program"},
		{"fcntl", is(1, fSetFL), "non-blocking pipes"},
		{"prctl", is(0, prSetDeathSignal), "the program dies with its worker"},
		{"kill", is(0, 0), "its own process group, and no other process"},

		{"openat", masked(2, truncate, 0), "opening files"},
		{"openat", masked(2, accessMode, writeOnly), "O_TRUNC only with write access: before Landlock ABI 3 it empties any readable file"},
		{"openat", masked(2, accessMode, readWrite), "as above"},
		{"open", masked(1, truncate, 0), "as openat, for musl"},
		{"open", masked(1, accessMode, writeOnly), "as openat, for musl"},
		{"open", masked(1, accessMode, readWrite), "as openat, for musl"},
		{"stat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat getdents64 getcwd", nil, "the loader finds libraries, tesseract its languages"},
		{"mkdirat unlink unlinkat rename renameat ftruncate", nil, "the scratch folder; x264 renames its first-pass log"},
		{"copy_file_range fadvise64", nil, "moving results to the spool"},
		{"mmap", masked(3, mapAnonymous|mapGrowsDown, 0), "libraries map their data files shared"},

		{"arch_prctl set_tid_address getuid geteuid getgid getegid uname sysinfo", nil, "the C library starts"},
		{"prlimit64", is(0, 0), "its own limits, which cannot be raised"},
		{"getrlimit setrlimit getrusage times time clock_getres", nil, "its own limits and timings"},
		{"poll ppoll select pselect6", nil, "waiting on pipes"},
		{"dup", nil, "ffmpeg 6 and later copies a pipe that it is told to write"},
		{"ioctl", is(1, tcGets), "asking whether a handle is a terminal"},
		{"prctl", is(0, prSetName), "ffmpeg names its threads"},
		{"prctl", is(0, prReadCapability), "libcap, which ffmpeg's libraries load, counts capabilities"},
	}
}

// server adds guarding files, publishing, and starting and sealing workers.
func server() []Rule {
	return []Rule{
		{"openat2", nil, "opening without following links; its flags cannot be filtered, so only the server has it"},
		{"linkat fsync fdatasync", nil, "publishing"},
		{"flock", nil, "two servers share one settings folder and one cache"},
		{"setpgid kill", nil, "each worker has a process group, which is killed whole"},
		{"tgkill tkill", nil, "a worker signals its own threads before its seal, under a pid that this filter cannot know"},
		{"landlock_create_ruleset landlock_add_rule landlock_restrict_self seccomp close_range", nil, "a worker seals itself"},
		{"prctl", is(0, prSetNoNewPrivs), "a worker seals itself"},
		{"ioctl", is(1, windowSize), "the width of the progress bar"},
	}
}
