//go:build rig

// Rig is glovebox with one more tool, which misbehaves on request. The tests of
// faults build it; no release has it. Its server and its seal are the real ones.
package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/glovebox-mcp/glovebox/cmd/internal/cli"
	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/catalog"
	"github.com/glovebox-mcp/glovebox/tools/worker"
)

func main() {
	c := catalog.New(tools.Tool{Name: "rig", Family: tools.Files, Returns: tools.ReturnsFile, MayNeed: []tools.Need{tools.FFmpeg()}, Run: tools.Func(misbehave)})
	if len(os.Args) == 2 && os.Args[1] == worker.Argument {
		os.Exit(worker.Main(c))
	}
	os.Exit(cli.Main(c, os.Args[1:]))
}

type options struct {
	// Copies is how many copies of the input are written first, each named Name.
	Copies int    `default:"1"`
	Name   string `default:"copy.txt"`
	// Reply is a line to send to the server as it is. Convert are arguments for ffmpeg, with INPUT for the input.
	Reply   string
	Convert []string
	Then    string `options:"panic|crash|hang|exhaust|recurse|flood|inherit"`
}

func misbehave(job *tools.Job, o options) error {
	for range o.Copies {
		out, err := job.Create(o.Name, "text/plain")
		if err != nil {
			return err
		}
		if _, err := io.Copy(out, job.Input().Reader()); err != nil {
			return err
		}
		if _, err := out.Reader(); err != nil {
			return err
		}
	}
	if o.Convert != nil {
		return convert(job, o.Convert)
	}
	job.Stage("copied", 0.5, 0.5)
	server := os.NewFile(uintptr(syscall.Stdout), "replies")
	kept = append(kept, server)
	if o.Reply != "" {
		fmt.Fprintln(server, o.Reply)
		o.Then = "hang"
	}
	return fault(job, o.Then, server)
}

func fault(job *tools.Job, name string, server io.Writer) error {
	switch name {
	case "panic":
		panic("on purpose")
	case "crash":
		go panic("on purpose")
		time.Sleep(time.Hour)
	case "hang":
		time.Sleep(time.Hour)
	case "exhaust":
		for hoard := [][]byte{}; len(hoard) < 64; {
			hoard = append(hoard, slices.Repeat([]byte{1}, 16<<20))
		}
	case "recurse":
		return fault(job, name, server)
	case "flood":
		for block := make([]byte, 1<<20); ; {
			if _, err := server.Write(block); err != nil {
				return err
			}
		}
	case "inherit":
		return job.SetData(struct{ Readable []string }{readHandles()})
	}
	return nil
}

// readHandles returns the beginning of every file that this process holds.
func readHandles() (beginnings []string) {
	for fd := range uintptr(64) {
		if head := make([]byte, 16); fd > 2 {
			file := os.NewFile(fd, "")
			kept = append(kept, file)
			if n, _ := file.ReadAt(head, 0); n > 0 {
				beginnings = append(beginnings, string(head[:n]))
			}
		}
	}
	return beginnings
}

// kept stops the collector from closing handles that are not this tool's own.
var kept []*os.File

func convert(job *tools.Job, args []string) error {
	ffmpeg, err := job.Converter(tools.FFmpeg())
	if err != nil {
		return err
	}
	if i := slices.Index(args, "INPUT"); i >= 0 {
		args[i] = ffmpeg.Input(job.Input())
	}
	job.Stage("converting", 0.5, 0.5)
	var said strings.Builder
	if err := ffmpeg.Run(tools.Command{Args: args, Stderr: &said}); err != nil {
		return fmt.Errorf("%w: %s", err, &said)
	}
	return nil
}
