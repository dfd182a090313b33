// Package wire is what passes between the server and a worker: one line of JSON
// for each message, on the worker's standard input and output.
//
// The server sends a [Setup]. A file worker answers with any number of progress
// messages and one result. A text worker answers each [TextCall] that follows.
package wire

import (
	"encoding/json"
	"io"
	"os"
	"strconv"
	"time"
)

// WorkerArgument is the only argument of a worker's command line.
const WorkerArgument = "--worker"

// Bounds on what a worker may send.
const (
	MaxMessage  = 256 << 20
	MaxWarnings = 100
)

// Setup tells a worker how to seal itself and, unless it is a text worker, what to run.
type Setup struct {
	// Job is nil for a text worker.
	Job *Job

	BestEffort bool
	Memory     int64
	FileSize   int64
	Threads    int
	ZoneName   string
	ZoneData   []byte
}

// A Job is one run of a file tool.
type Job struct {
	Tool    string
	Options map[string]json.RawMessage
	Inputs  []Input
	// Handles are the inherited files: the spool, then those that inputs lie in.
	Handles []uintptr

	OutputName string
	SaveText   bool
	MaxOutputs int

	// Needs are the engines to load and the converters to allow. Installed are all the converters found.
	Needs, Installed []string
	CacheDir         string
	FontDirs         []string
	// Programs and Scratch are set for a converter worker.
	Programs []Program
	Scratch  string
}

// An Input is a range of one of the job's handles or, if Handle is 0, the bytes in Data.
type Input struct {
	Name string
	// Path is only for the worker to report. It can open nothing.
	Path               string `json:",omitempty"`
	Handle             int
	Offset, Size       int64
	Data               []byte `json:",omitempty"`
	ModTime            time.Time
	Folder, Executable bool
	// OnlyIfZip is set for a name that both documents and private keys use.
	OnlyIfZip bool
}

// A Program is a converter and what it needs in order to start.
type Program struct {
	Name, Path    string
	Execute, Read []string
	Environment   []string
}

// A Message is one line from a worker. Exactly one field is set.
type Message struct {
	Progress *Progress  `json:",omitempty"`
	Result   *Result    `json:",omitempty"`
	Text     *TextReply `json:",omitempty"`
	Failure  *Failure   `json:",omitempty"`
}

// Progress is how far a job has come. Ratio is of the whole job; Done and Total are of the stage.
type Progress struct {
	Stage       string
	Done, Total int
	Ratio       float64
}

// A Failure is a tools.Error.
type Failure struct {
	Code, Input, Message, Hint string
}

// A Result is a job's success or, if Need is set, its request to start again with that need.
type Result struct {
	Need     string `json:",omitempty"`
	Outputs  []Output
	Folder   string
	Warnings []string
	Text     *string
	Data     json.RawMessage `json:",omitempty"`
}

// An Output is a range of the spool, and the name it should get.
type Output struct {
	Name, MIME   string
	Offset, Size int64
	Meta         json.RawMessage `json:",omitempty"`
	Preview      []byte          `json:",omitempty"`
	// Index is the number in the output's [Link]. IsText marks the job's text, which may hold links.
	Index  int
	IsText bool
}

// Link is the placeholder, in a job's text, for the path of an output. It is
// set off by a noncharacter, which Unicode reserves for such internal use.
func Link(index int) string { return LinkMark + strconv.Itoa(index) + LinkMark }

// LinkMark begins and ends a [Link].
const LinkMark = "\uFDD0"

// Host is what a worker lends to the tools.Job that it runs.
type Host struct {
	*Job
	Spool      Spool
	Progress   func(Progress)
	Converters Converters
}

// A Spool is the nameless file that holds a job's outputs.
type Spool interface {
	io.ReaderAt
	io.WriterAt
}

// Converters runs a converter worker's programs.
type Converters interface {
	InputName(index int) string
	Run(program string, command Command) error
	Scratch() *os.Root
}

// Command is a tools.Command.
type Command struct {
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}
