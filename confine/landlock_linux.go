package confine

import (
	"errors"
	"fmt"
	"os"

	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"

	"github.com/glovebox-mcp/glovebox/policy"
)

// threadSyncABI is the first version in which the kernel itself restricts all of a process's threads.
const threadSyncABI = 8

func landlockABI() int {
	abi, err := ll.LandlockGetABIVersion()
	if err != nil {
		return 0
	}
	return abi
}

// restrictFiles leaves this process the granted rights and no others. Where the
// kernel knows how, it also loses TCP, UDP, and signals to processes that it did not start.
func restrictFiles(grants []policy.Grant, startsWorkers bool) error {
	abi := landlockABI()
	if abi == 0 {
		// Under BestEffort the library would enforce nothing and return nil.
		return errors.New("this kernel does not offer it; it needs Linux 5.13 or later, with landlock in its lsm= list")
	}
	if abi < threadSyncABI && !reachesAllThreads() {
		return errors.New("this build cannot apply it to every thread; build glovebox with make build, or with -tags nodynamic")
	}
	var rules []landlock.Rule
	for _, grant := range grants {
		if info, err := os.Stat(grant.Path); err == nil {
			rules = append(rules, landlock.PathAccess(accessFor(grant.Rights, info.IsDir()), grant.Path).IgnoreIfMissing())
		}
	}
	if usesCgo && abi < threadSyncABI && startsWorkers {
		// With cgo a worker must list /proc/<pid>/task to reach its threads, and its pid is not yet known.
		rules = append(rules, landlock.PathAccess(ll.AccessFSReadDir, "/proc"))
	}
	return landlock.V11.BestEffort().Restrict(rules...)
}

// accessFor never gives the rights to make links or devices, or to move files between folders.
func accessFor(rights policy.Rights, isFolder bool) landlock.AccessFSSet {
	var access landlock.AccessFSSet
	for _, r := range []struct {
		right            policy.Rights
		onFile, onFolder landlock.AccessFSSet
	}{
		{policy.Read, ll.AccessFSReadFile, ll.AccessFSReadDir},
		{policy.Create, ll.AccessFSWriteFile, ll.AccessFSMakeReg | ll.AccessFSMakeDir},
		{policy.Replace, 0, ll.AccessFSRemoveFile},
		{policy.Own, ll.AccessFSTruncate, ll.AccessFSRemoveFile | ll.AccessFSRemoveDir},
		{policy.Execute, ll.AccessFSExecute, 0},
	} {
		if rights&r.right != 0 {
			if access |= r.onFile; isFolder {
				access |= r.onFolder
			}
		}
	}
	return access
}

func handlePath(fd uintptr) string { return fmt.Sprintf("/proc/self/fd/%d", fd) }
