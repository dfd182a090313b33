// Package confine has the kernel enforce a policy on this process and on all
// that it starts. Nothing here can be undone.
//
// [Server] is called before the first request is read, and [Seal] before a
// worker reads its first input byte. Each fails closed: unless best effort was
// asked for, a mechanism that cannot be applied is an error.
package confine

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/glovebox-mcp/glovebox/policy"
)

// A Report says what the kernel now enforces.
type Report struct {
	// LandlockABI is the kernel's version of Landlock, or 0.
	LandlockABI int
	// Missing names each mechanism that could not be applied, and why.
	Missing []string
	// Caveat says what this system's sandbox cannot do even when nothing is missing.
	Caveat string
}

// attempt records the failure of one mechanism.
func (r *Report) attempt(mechanism string, err error) {
	if err != nil {
		r.Missing = append(r.Missing, fmt.Sprintf("%s: %v", mechanism, err))
	}
}

func (r *Report) verdict(bestEffort bool) error {
	if len(r.Missing) == 0 || bestEffort {
		return nil
	}
	return fmt.Errorf("the sandbox cannot be applied (%s); to run with only what this system offers, "+
		"pass --sandbox best-effort or set GLOVEBOX_SANDBOX=best-effort", strings.Join(r.Missing, "; "))
}

// Server confines this process to p, and checks that the confinement took hold.
func Server(p *policy.Policy) (Report, error) {
	report := confineServer(p)
	return report, report.verdict(p.BestEffort)
}

// A Worker is how tightly a worker is sealed.
type Worker struct {
	// Memory bounds the process, in bytes. FileSize, unless zero, bounds each file that it writes.
	Memory, FileSize int64
	// Converter, if not nil, loosens the seal so that a converter can run.
	Converter  *Converter
	BestEffort bool
}

// A Converter is all that a converter worker may reach.
type Converter struct {
	Programs []policy.Grant
	Inputs   []*os.File
	Scratch  string
}

// maxStack turns runaway recursion into an error before it takes all of a worker's memory.
const maxStack = 128 << 20

// Seal takes from this process everything but the files that it already holds.
func Seal(w Worker) error {
	// The collector works harder from here on, so that garbage alone never reaches the hard limit.
	debug.SetMemoryLimit(w.Memory / 10 * 6)
	debug.SetMaxStack(maxStack)
	report := sealWorker(w)
	return report.verdict(w.BestEffort)
}
