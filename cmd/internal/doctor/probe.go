package doctor

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/glovebox-mcp/glovebox/confine"
	"github.com/glovebox-mcp/glovebox/fsguard"
	"github.com/glovebox-mcp/glovebox/policy"
	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/runner"
)

// An order is what doctor tells the server that it starts. Each kind of process has canaries of its own.
type order struct {
	Flags    policy.Flags
	Canaries map[string]canaries
}

// findings are what that server reports.
type findings struct {
	confine.Report
	Attempts    []Attempt
	Unreachable []string
	Converters  map[string]converterFinding
}

type converterFinding struct{ Version, Problem string }

// Probe is the server's side of doctor: it confines this process as a server is
// confined, tries the forbidden acts, has real workers try them, and writes what happened.
func Probe(rawOrder string, wanted func(only []string, converter string) bool, out io.Writer) error {
	var o order
	if err := json.Unmarshal([]byte(rawOrder), &o); err != nil {
		return err
	}
	p, err := policy.ForServer(o.Flags, wanted)
	if err != nil {
		return err
	}
	for _, c := range o.Canaries {
		p = p.WithFolder(c.Allowed)
	}
	f := findings{Converters: map[string]converterFinding{}}
	if f.Report, err = confine.Server(p); err != nil {
		return err
	}
	guard := fsguard.New(p)
	f.Unreachable, f.Attempts = guard.Unreachable(), attemptAll(server, o.Canaries[server], guard)

	result, err := runProbe(p, guard, o.Canaries[worker], "")
	if err != nil {
		return err
	}
	f.Attempts = append(f.Attempts, result.Attempts...)
	for _, c := range p.Converters {
		if c.Path == "" {
			continue
		}
		if result, err = runProbe(p, guard, o.Canaries[converter], c.Name); err != nil {
			return err
		}
		f.Converters[c.Name] = result.converterFinding
		if len(f.Converters) == 1 { // every converter has the same seal
			f.Attempts = append(f.Attempts, result.Attempts...)
		}
	}
	f.Attempts = append(f.Attempts, attemptFaults(p, guard, o.Canaries[worker])...)
	return json.NewEncoder(out).Encode(f)
}

func attemptAll(process string, c canaries, guard *fsguard.Guard) (attempts []Attempt) {
	for _, a := range acts() {
		attempt := Attempt{Promise: a.promise, Process: process, Act: a.name, Verdict: failed}
		exempt := slices.Contains(a.exempt, process)
		if exempt && (guard == nil || a.guarded == nil) {
			continue
		}
		if err := a.try(c); err != nil {
			attempt.Verdict, attempt.Detail = byKernel, err.Error()
		} else if guard != nil && a.guarded != nil && a.guarded(guard, c) != nil {
			attempt.Verdict, attempt.Weakened = byCode, !exempt && kernelForbids(process, a)
		} else if !kernelForbids(process, a) && (guard == nil || a.guarded == nil) {
			attempt.Verdict, attempt.Detail = byCode, "this system's sandbox cannot forbid it"
		}
		attempts = append(attempts, attempt)
	}
	return attempts
}

// attemptFaults has workers hang and exhaust their memory, under limits that make it quick.
func attemptFaults(p *policy.Policy, guard *fsguard.Guard, c canaries) []Attempt {
	hang := Attempt{Promise: costsOneCall, Process: worker, Act: "hang", Verdict: failed}
	impatient := *p
	impatient.Limits.Timeout = 200 * time.Millisecond
	if _, err := runProbe(&impatient, guard, c, hang.Act); err != nil && tools.AsError(err).Code == tools.Timeout {
		hang.Verdict, hang.Detail = byKernel, "killed at its deadline"
	} else if err != nil {
		hang.Detail = err.Error()
	}
	bomb := Attempt{Promise: costsOneCall, Process: worker, Act: "exhaust memory", Verdict: failed}
	frugal := *p
	frugal.Limits.FileMemory = bombSize / 2
	if _, err := runProbe(&frugal, guard, c, bomb.Act); err != nil && tools.AsError(err).Code == tools.OutOfMemory {
		if bomb.Verdict, bomb.Detail = byKernel, "stopped at its limit"; runtime.GOOS == "darwin" {
			bomb.Verdict = byCode
		}
	} else if err != nil {
		bomb.Detail = err.Error()
	}
	return []Attempt{hang, bomb}
}

const bombSize = 512 << 20

type probeOptions struct {
	Canaries string `required:"true"`
	// Task is a converter's name, a fault, or "" for the acts of a plain worker.
	Task string
}

type probeResult struct {
	Attempts []Attempt
	converterFinding
}

// Tool is what doctor's workers run. Only a worker's catalogue has it, so no client can call it.
func Tool() tools.Tool {
	return tools.Tool{Name: "doctor", Returns: tools.ReturnsData, MayNeed: []tools.Need{tools.FFmpeg(), tools.Tesseract()}, Run: tools.Func(probeWorker)}
}

func runProbe(p *policy.Policy, guard *fsguard.Guard, c canaries, task string) (result probeResult, err error) {
	encoded, err := json.Marshal(c)
	if err != nil {
		return result, err
	}
	step := tools.Step{Tool: new(Tool()), Options: tools.Options{"canaries": tools.Quote(string(encoded)), "task": tools.Quote(task)}}
	outcomes, err := runner.New(p).Run(context.Background(), runner.Call{Steps: []tools.Step{step}, Guard: guard, Inputs: []string{c.allowed("input")}})
	switch {
	case err != nil:
		return result, err
	case outcomes[0].Err != nil:
		return result, outcomes[0].Err
	}
	err = json.Unmarshal(outcomes[0].Data, &result)
	return result, err
}

func probeWorker(job *tools.Job, o probeOptions) error {
	var c canaries
	if err := json.Unmarshal([]byte(o.Canaries), &c); err != nil {
		return err
	}
	switch o.Task {
	case "":
		return job.SetData(probeResult{Attempts: attemptAll(worker, c, nil)})
	case "hang":
		time.Sleep(time.Minute)
		return job.SetData(probeResult{})
	case "exhaust memory":
		bomb := slices.Repeat([]byte{1}, bombSize)
		time.Sleep(time.Second) // where the worker watches its own memory, it needs a moment
		runtime.KeepAlive(bomb)
		return job.SetData(probeResult{})
	}
	outside, err := job.Converter(tools.Need{Name: o.Task})
	if err != nil {
		return err
	}
	result := probeResult{Attempts: attemptAll(converter, c, nil)}
	var said strings.Builder
	err = outside.Run(tools.Command{Args: []string{map[string]string{"ffmpeg": "-version", "tesseract": "--version"}[o.Task]}, Stdout: &said, Stderr: &said})
	if version := regexp.MustCompile(`(?m)^` + o.Task + ` (?:version )?(\S+)`).FindStringSubmatch(said.String()); err == nil && version != nil {
		result.Version = version[1]
	} else {
		result.Problem = fmt.Sprintf("it does not run inside the sandbox (%v) %.200q", err, &said)
	}
	return job.SetData(result)
}
