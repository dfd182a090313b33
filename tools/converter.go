package tools

import (
	"io"
	"os"
	"slices"

	"github.com/glovebox-mcp/glovebox/tools/internal/wire"
)

// A Converter runs an outside program that can read this job's inputs, write a
// private scratch folder, and do nothing else. The scratch folder is its working
// folder, and is removed when the job ends.
type Converter struct {
	job     *Job
	program string
}

// A Command is one run of a converter. No caller's string belongs in Args.
type Command struct {
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Converter returns the program that need names. Its error is that of [Job.Require].
func (j *Job) Converter(need Need) (*Converter, error) {
	if err := j.Require(need); err != nil {
		return nil, err
	}
	return &Converter{j, need.Name}, nil
}

// Input returns the argument by which the program opens in. It holds nothing of the file's name.
func (c *Converter) Input(in *Input) string {
	return c.job.host.Converters.InputName(slices.Index(c.job.Inputs, in))
}

// Run runs the program to its end, and may be called from several goroutines.
// If the program ran and failed, the error is an *[os/exec.ExitError].
func (c *Converter) Run(command Command) error {
	return c.job.host.Converters.Run(c.program, wire.Command(command))
}

// Scratch returns the scratch folder, to read what the program wrote or to write what it should read.
func (c *Converter) Scratch() *os.Root { return c.job.host.Converters.Scratch() }
