package confine

import (
	"os"

	"github.com/glovebox-mcp/glovebox/policy"
)

func confineServer(p *policy.Policy) Report {
	report := Report{LandlockABI: landlockABI()}
	report.attempt("capabilities", dropCapabilities())
	report.attempt("inherited files", closeInheritedOnExec())
	report.attempt("core dumps", forbidCoreDumps())
	err := restrictFiles(p.Grants(), true)
	if err == nil {
		err = probeRules(p.CacheDir)
	}
	report.attempt("Landlock", err)
	report.attempt("seccomp", restrictCalls("server"))
	return report
}

func sealWorker(w Worker) Report {
	var report Report
	var grants []policy.Grant
	filter := "worker"
	if c := w.Converter; c != nil {
		filter = "converter"
		grants = append(grants, c.Programs...)
		grants = append(grants,
			policy.Grant{Path: c.Scratch, Rights: policy.Read | policy.Create | policy.Own},
			policy.Grant{Path: os.DevNull, Rights: policy.Read | policy.Create})
		for _, input := range c.Inputs {
			grants = append(grants, policy.Grant{Path: handlePath(input.Fd()), Rights: policy.Read})
		}
	}
	report.attempt("inherited files", closeInheritedOnExec())
	report.attempt("resource limits", limitResources(w))
	err := restrictFiles(grants, false)
	if err == nil {
		err = probeSeal()
	}
	report.attempt("Landlock", err)
	report.attempt("seccomp", restrictCalls(filter))
	return report
}
