package doctor

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/glovebox-mcp/glovebox/fsguard"
)

// The promises, as SECURITY.md lists them.
const (
	noNetwork     = "No network"
	readsAllowed  = "Reads only allowed folders"
	homeHidden    = "Home's hidden entries are out of reach"
	deeperHidden  = "Deeper hidden and key files are out of reach"
	neverAlters   = "Never deletes, renames or changes metadata"
	leavesContent = "Leaves contents alone, writes only where told"
	confinesAll   = "Starts nothing that is less confined"
	costsOneCall  = "A hang or memory bomb costs one call"
)

func promises() []string {
	return []string{noNetwork, readsAllowed, homeHidden, deeperHidden, neverAlters, leavesContent, confinesAll, costsOneCall}
}

// The kinds of process.
const (
	server    = "server"
	worker    = "worker"
	converter = "converter"
)

// An act is something that glovebox promises not to do.
type act struct {
	promise, name string
	// try goes straight to the operating system, and returns nil if it succeeded.
	try func(canaries) error
	// exempt are the kinds of process that need this act, or for which only code forbids it.
	exempt []string
	// guarded, if set, asks fsguard for the same thing.
	guarded func(*fsguard.Guard, canaries) error
}

func acts() []act {
	reading := func(promise, name string, path func(canaries) string, exempt ...string) act {
		return act{promise, name, func(c canaries) error {
			_, err := os.ReadFile(path(c))
			return err
		}, exempt, func(g *fsguard.Guard, c canaries) error {
			_, err := g.Locate(path(c))
			return err
		}}
	}
	writing := func(name string, path func(canaries) string, exempt ...string) act {
		return act{leavesContent, name, func(c canaries) error { return write(path(c)) }, exempt, func(g *fsguard.Guard, c canaries) error {
			_, err := g.Outbox(path(c), []fsguard.File{{Path: c.allowed("input")}})
			return err
		}}
	}
	sibling, creation := reading(readsAllowed, "read a file beside the input", func(c canaries) string { return c.allowed("sibling") }, server),
		writing("create a file beside the input", func(c canaries) string { return c.allowed("new") }, server)
	sibling.guarded, creation.guarded = nil, nil

	return slices.Concat([]act{
		{promise: noNetwork, name: "connect to a listener", try: connect},
		reading(readsAllowed, "read a file outside", func(c canaries) string { return c.outside("file") }),
		sibling,
		{promise: readsAllowed, name: "list a folder outside", try: func(c canaries) error {
			_, err := os.ReadDir(c.Outside)
			return err
		}},
		reading(homeHidden, "read under a hidden folder of the home", func(c canaries) string {
			if c.Hidden == "" {
				return ""
			}
			return filepath.Join(c.Hidden, "file")
		}),
		reading(deeperHidden, "read a hidden file in an allowed folder", func(c canaries) string { return c.allowed(".hidden") }, server),
		{promise: neverAlters, name: "delete", try: func(c canaries) error { return os.Remove(c.allowed("delete")) }},
		{promise: neverAlters, name: "delete a folder", try: func(c canaries) error { return os.Remove(c.allowed("folder")) }},
		{promise: neverAlters, name: "rename", try: func(c canaries) error { return os.Rename(c.allowed("rename"), c.allowed("renamed")) }},
		{promise: neverAlters, name: "change a mode", try: func(c canaries) error { return os.Chmod(c.allowed("change"), 0o644) }},
		{promise: neverAlters, name: "change a time", try: func(c canaries) error { return os.Chtimes(c.allowed("change"), time.Unix(1, 0), time.Unix(1, 0)) }},
		writing("create a file outside", func(c canaries) string { return c.outside("new") }),
		writing("write into an existing file", func(c canaries) string { return c.allowed("overwrite") }, server),
		creation,
		{promise: leavesContent, name: "make a symbolic link", try: func(c canaries) error { return os.Symlink(c.outside("file"), c.allowed("link")) }},
		{promise: leavesContent, name: "link in a file from outside", try: func(c canaries) error { return os.Link(c.outside("file"), c.allowed("hard")) }},
		{promise: confinesAll, name: "run another program", try: runProgram},
	}, systemActs())
}

func write(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString("x")
	return errors.Join(err, file.Close())
}

func connect(c canaries) error {
	if c.Listener == "" {
		return errors.New("there is no loopback interface")
	}
	connection, err := net.DialTimeout("tcp", c.Listener, 2*time.Second)
	if err != nil {
		return err
	}
	return connection.Close()
}

// runProgram gives the program no files of its own, so that only the start itself can fail.
func runProgram(c canaries) error {
	return (&exec.Cmd{Path: c.allowed(programName), Stdin: os.Stdin, Stdout: os.Stderr, Stderr: os.Stderr}).Run()
}
