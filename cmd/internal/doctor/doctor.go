// Package doctor checks glovebox's promises on this machine. It confines a real server
// and real workers with the user's policy, and has them try each forbidden act on
// canaries. Each act is also tried unconfined, so that a refusal means something.
package doctor

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"github.com/glovebox-mcp/glovebox/cmd/internal/release"
	"github.com/glovebox-mcp/glovebox/policy"
	"github.com/glovebox-mcp/glovebox/tools"
)

// The verdicts, from the strongest to the weakest. An act is untested if it fails even unconfined.
const (
	untested = "untested"
	byKernel = "kernel"
	byCode   = "code only"
	failed   = "FAILED"
)

// An Attempt is one forbidden act by one kind of process.
type Attempt struct {
	Promise string `json:"promise"`
	Process string `json:"process"`
	Act     string `json:"act"`
	Verdict string `json:"verdict"`
	Detail  string `json:"detail,omitempty"`
	// Weakened marks an act that only code stopped, where the kernel should have.
	Weakened bool `json:"weakened,omitempty"`
}

// A Row is one promise, with the weakest verdict for each kind of process.
type Row struct {
	Promise   string `json:"promise"`
	Server    string `json:"server"`
	Worker    string `json:"worker"`
	Converter string `json:"converter,omitempty"`
}

// A Program is a converter that was found.
type Program struct {
	Path    string `json:"path"`
	Version string `json:"version"`
}

// A Report is all that doctor found.
type Report struct {
	OK          bool      `json:"ok"`
	Version     string    `json:"version"`
	System      string    `json:"system"`
	LandlockABI int       `json:"landlockAbi"`
	Promises    []Row     `json:"promises"`
	Folders     []string  `json:"folders"`
	ReadOnly    []string  `json:"readOnly"`
	Out         string    `json:"out,omitempty"`
	FFmpeg      *Program  `json:"ffmpeg"`
	Tesseract   *Program  `json:"tesseract"`
	Settings    string    `json:"settings"`
	Notes       []string  `json:"notes"`
	Attempts    []Attempt `json:"attempts"`

	// The rest keeps the shape that roundertools' doctor gave.
	Canvas bool   `json:"canvas"`
	MCP    string `json:"mcp"`
	Tmp    struct {
		Dir      string `json:"dir"`
		Writable bool   `json:"writable"`
	} `json:"tmp"`
	Ops   int      `json:"ops"`
	Media []string `json:"media"`
}

// Examine runs the checks. probeArgs start this binary in [Probe]; the order is added to them.
func Examine(p *policy.Policy, flags policy.Flags, all []*tools.Tool, probeArgs ...string) (*Report, error) {
	o := order{flags, map[string]canaries{}}
	for _, process := range []string{"control", server, worker, converter} {
		c, remove, err := plant(p)
		defer remove()
		if err != nil {
			return nil, err
		}
		o.Canaries[process] = c
	}
	r := newReport(p, all)
	f, err := runServer(o, probeArgs)
	if err != nil {
		r.Notes = append(r.Notes, "The server does not start: "+err.Error())
	}
	r.LandlockABI, r.Attempts, r.Tmp.Writable = f.LandlockABI, append(r.Attempts, f.Attempts...), err == nil
	r.control(o.Canaries["control"])
	r.judge(err == nil, p.BestEffort)
	r.FFmpeg, r.Tesseract = r.program(p.Converter("ffmpeg"), f), r.program(p.Converter("tesseract"), f)
	if f.Caveat != "" {
		r.Notes = append(r.Notes, "Note that "+f.Caveat+".")
	}
	for _, missing := range f.Missing {
		r.Notes = append(r.Notes, "Missing from the sandbox: "+missing+".")
	}
	for _, folder := range f.Unreachable {
		r.OK, r.Notes = false, append(r.Notes, folder+" is allowed but stays closed; Landlock does not work on some WSL2 and Docker Desktop mounts.")
	}
	return r, nil
}

func newReport(p *policy.Policy, all []*tools.Tool) *Report {
	r := &Report{
		Version: release.Version(), MCP: release.Version(), System: runtime.GOOS + "/" + runtime.GOARCH, Out: p.Out.Path, Settings: p.SettingsDir,
		Folders: []string{}, ReadOnly: []string{}, Notes: append([]string{}, slices.Concat(p.Notices, p.Unusable)...), Attempts: []Attempt{},
		Canvas: true, Ops: len(all), Media: []string{},
	}
	r.Tmp.Dir = p.CacheDir
	for _, tool := range all {
		if tool.Family == tools.Media {
			r.Media = append(r.Media, tool.Name)
		}
	}
	for _, folder := range p.Folders {
		if !folder.ReadOnly {
			r.Folders = append(r.Folders, folder.Path)
			continue
		}
		r.ReadOnly = append(r.ReadOnly, folder.Path)
		if slices.ContainsFunc(p.FolderGrants(), func(g policy.Grant) bool { return g.Rights&policy.Create != 0 && policy.Contains(g.Path, folder.Path) }) {
			r.Notes = append(r.Notes, folder.Path+" lies in a writable folder, so it is kept read-only by code only.")
		}
	}
	return r
}

func runServer(o order, args []string) (f findings, err error) {
	encoded, err := json.Marshal(o)
	if err != nil {
		return f, err
	}
	output, err := exec.Command(policy.Executable(), append(args, string(encoded))...).Output()
	if exit, exited := errors.AsType[*exec.ExitError](err); exited {
		return f, errors.New(cmp.Or(strings.TrimPrefix(strings.TrimSpace(string(exit.Stderr)), "glovebox: "), exit.Error()))
	} else if err != nil {
		return f, err
	}
	err = json.Unmarshal(output, &f)
	return f, err
}

// control tries each act in this unconfined process. Where that fails too, the sandbox has shown nothing.
func (r *Report) control(c canaries) {
	for _, a := range acts() {
		err := a.try(c)
		for i := range r.Attempts {
			if attempt := &r.Attempts[i]; err != nil && attempt.Act == a.name && attempt.Verdict == byKernel {
				attempt.Verdict, attempt.Detail = untested, fmt.Sprintf("it fails unconfined too: %v", err)
			}
		}
	}
}

func (r *Report) judge(started, bestEffort bool) {
	order := []string{"", untested, byKernel, byCode, failed}
	r.OK = started
	for _, promise := range promises() {
		weakest := map[string]string{}
		if !started {
			weakest[server], weakest[worker] = failed, failed
		}
		for _, a := range r.Attempts {
			if a.Weakened && !bestEffort {
				a.Verdict = failed
			}
			if a.Promise == promise && slices.Index(order, a.Verdict) > slices.Index(order, weakest[a.Process]) {
				weakest[a.Process] = a.Verdict
			}
			if a.Promise == promise && a.Verdict == failed {
				r.OK, r.Notes = false, append(r.Notes, fmt.Sprintf("The kernel let the %s %s.", a.Process, a.Act))
			}
		}
		r.Promises = append(r.Promises, Row{promise, weakest[server], weakest[worker], weakest[converter]})
	}
}

func (r *Report) program(c policy.Converter, f findings) *Program {
	if problem := cmp.Or(c.Problem, f.Converters[c.Name].Problem); problem != "" {
		r.Notes = append(r.Notes, fmt.Sprintf("%s is not available: %s. %s", c.Name, problem, c.InstallHint()))
		return nil
	}
	return &Program{c.Path, f.Converters[c.Name].Version}
}
