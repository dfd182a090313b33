// Package syscalls is the three seccomp allow-lists, as data. Each holds all of
// the one before: worker, converter, server. A call that is not listed answers
// ENOSYS, so that libraries fall back as they would on an old kernel; the socket
// family answers EPERM; a call of another architecture kills the process.
//
// No list has io_uring, ptrace, namespaces, memfd_create, fallocate, terminal
// injection, or any change of mode, owner, time or extended attribute. Landlock
// does not cover those changes, and they work through a read-only handle.
//
// After changing a table, run go generate ./confine.
package syscalls

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// OwnPID stands for the process's own id, which replaces it when a filter is loaded.
const OwnPID = 0x7ec0ffee

// A Rule allows some calls, when all of its conditions hold.
type Rule struct {
	// Calls are names, separated by spaces. One that an architecture lacks is left out there.
	Calls  string
	When   []Condition
	Reason string
}

// A Condition holds when an argument, masked, equals Value.
type Condition struct {
	Arg         uint
	Mask, Value uint64
}

// A Filter is one allow-list.
type Filter struct {
	Name  string
	Rules []Rule
}

// Refused are the calls that answer EPERM.
const Refused = "socket socketpair connect bind listen accept accept4 sendto sendmsg sendmmsg recvfrom recvmsg recvmmsg"

// Filters returns the three lists.
func Filters() []Filter {
	return []Filter{
		{"worker", worker()},
		{"converter", slices.Concat(worker(), converter())},
		{"server", slices.Concat(worker(), converter(), server())},
	}
}

// Digest identifies the tables, so that a test can tell when the compiled filters are stale.
func Digest() string {
	var text strings.Builder
	for _, filter := range Filters() {
		for _, rule := range filter.Rules {
			fmt.Fprintln(&text, filter.Name, rule.Calls, rule.When)
		}
	}
	return fmt.Sprintf("%x\n", sha256.Sum256([]byte(text.String()+Refused)))
}

// is compares the 32 bits that the kernel reads of an int argument.
func is(arg uint, value uint64) []Condition { return masked(arg, 0xffffffff, value) }

func masked(arg uint, mask, value uint64) []Condition { return []Condition{{arg, mask, value}} }
