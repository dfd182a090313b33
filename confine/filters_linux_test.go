package confine

import (
	"encoding/binary"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"

	"github.com/glovebox-mcp/glovebox/confine/internal/syscalls"
)

func TestCompiledFiltersAreCurrent(t *testing.T) {
	compiled, err := os.ReadFile("filters/tables.sha256")
	if err != nil || string(compiled) != syscalls.Digest() {
		t.Fatalf("the tables changed after the filters were compiled; run go generate ./confine (%v)", err)
	}
}

// callNumbers reads an architecture's system calls from x/sys, which shares nothing with libseccomp.
func callNumbers(t *testing.T, arch string) map[string]uint32 {
	t.Helper()
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "golang.org/x/sys").Output()
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(strings.TrimSpace(string(module)) + "/unix/zsysnum_linux_" + arch + ".go")
	if err != nil {
		t.Fatal(err)
	}
	numbers := map[string]uint32{}
	for _, match := range regexp.MustCompile(`SYS_(\w+) += (\d+)`).FindAllStringSubmatch(string(source), -1) {
		number, _ := strconv.Atoi(match[2])
		numbers[regexp.MustCompile("^fstatat$").ReplaceAllString(strings.ToLower(match[1]), "newfstatat")] = uint32(number)
	}
	return numbers
}

const pid = 4321

// interpreter returns a function that runs a compiled filter on one call.
func interpreter(t *testing.T, name, arch string) func(auditArch, number uint32, args [6]uint64) uint32 {
	t.Helper()
	program, err := filterProgram(name, arch, pid)
	if err != nil {
		t.Fatal(err)
	}
	var instructions []bpf.Instruction
	for _, i := range program {
		instructions = append(instructions, bpf.RawInstruction{Op: i.Code, Jt: i.Jt, Jf: i.Jf, K: i.K}.Disassemble())
	}
	machine, err := bpf.NewVM(instructions)
	if err != nil {
		t.Fatal(err)
	}
	return func(auditArch, number uint32, args [6]uint64) uint32 {
		// The interpreter loads words in network order, where the kernel loads them in its own.
		var data []byte
		words := []uint32{number, auditArch, 0, 0}
		for _, arg := range args {
			words = append(words, uint32(arg), uint32(arg>>32))
		}
		for _, word := range words {
			data = binary.BigEndian.AppendUint32(data, word)
		}
		verdict, err := machine.Run(data)
		if err != nil {
			t.Fatal(err)
		}
		return uint32(verdict)
	}
}

func auditArchOf(arch string) uint32 {
	return map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}[arch]
}

// tableVerdict is what a table says of a call.
func tableVerdict(filter syscalls.Filter, call string, args [6]uint64) uint32 {
	for _, rule := range filter.Rules {
		fails := func(c syscalls.Condition) bool {
			return args[c.Arg]&c.Mask != c.Value && (c.Value != syscalls.OwnPID || args[c.Arg]&c.Mask != pid)
		}
		if slices.Contains(strings.Fields(rule.Calls), call) && !slices.ContainsFunc(rule.When, fails) {
			return unix.SECCOMP_RET_ALLOW
		}
	}
	if slices.Contains(strings.Fields(syscalls.Refused), call) {
		return unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)
	}
	return unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)
}

func TestCompiledFiltersDoWhatTheTablesSay(t *testing.T) {
	values := []uint64{0, 1, 2, 3, 4, 15, 38, 0x21, 0x200, 0x201, 1030, pid, 0x5401, 0x5412, 0x50f00, 0x10010000, 1<<32 | 1}
	for _, arch := range []string{"amd64", "arm64"} {
		numbers := callNumbers(t, arch)
		for _, filter := range syscalls.Filters() {
			run := interpreter(t, filter.Name, arch)
			for call, number := range numbers {
				for _, v := range values {
					args := [6]uint64{v, v, v, v, v, v}
					if got, want := run(auditArchOf(arch), number, args), tableVerdict(filter, call, args); got != want {
						t.Fatalf("%s on %s: %s(%#x) gives %#x, not %#x", filter.Name, arch, call, v, got, want)
					}
				}
			}
			if run(unix.AUDIT_ARCH_I386, 0, [6]uint64{}) != unix.SECCOMP_RET_KILL_PROCESS || run(auditArchOf(arch), 0x40000000|numbers["read"], [6]uint64{}) == unix.SECCOMP_RET_ALLOW {
				t.Errorf("%s on %s lets a foreign architecture through", filter.Name, arch)
			}
		}
	}
}

// The calls are listed here, apart from the tables, so that a table cannot gain one unnoticed.
func TestDangerousCallsAreNeverAllowed(t *testing.T) {
	const (
		never = "socket socketpair connect io_uring_setup ptrace process_vm_readv process_vm_writev pidfd_getfd unshare setns mount chroot bpf userfaultfd keyctl " +
			"memfd_create execveat clone3 fallocate truncate fchmod fchmodat fchmodat2 fchown fchownat utimensat setxattr fsetxattr removexattr fremovexattr " +
			"symlinkat mknodat renameat2 open_by_handle_at setsid shmget"
		neverInConverters = never + " openat2 linkat setpgid tkill"
		neverInWorkers    = neverInConverters + " openat statx readlinkat getdents64 execve kill ioctl prctl prlimit64 unlinkat mkdirat"
	)
	for _, arch := range []string{"amd64", "arm64"} {
		numbers := callNumbers(t, arch)
		for name, calls := range map[string]string{"server": never, "converter": neverInConverters, "worker": neverInWorkers} {
			run := interpreter(t, name, arch)
			allowed := func(call string, args ...uint64) bool {
				number, exists := numbers[call]
				if !exists {
					t.Fatalf("%s has no %s", arch, call)
				}
				return run(auditArchOf(arch), number, [6]uint64(append(args, 0, 0, 0, 0, 0, 0))) == unix.SECCOMP_RET_ALLOW
			}
			for call := range strings.FieldsSeq(calls) {
				if allowed(call) {
					t.Errorf("%s on %s allows %s", name, arch, call)
				}
			}
			if allowed("ioctl", 0, unix.TIOCSTI) || allowed("clone", unix.CLONE_NEWUSER) || allowed("openat", 0, 0, unix.O_TRUNC) || allowed("fcntl", 0, unix.F_SETOWN) ||
				allowed("tgkill", pid+1) != (name == "server") || allowed("clone", uint64(unix.SIGCHLD)) == (name == "worker") || !allowed("tgkill", pid) {
				t.Errorf("%s on %s misjudges an argument", name, arch)
			}
		}
	}
}
