package cli_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	h "github.com/glovebox-mcp/glovebox/integration/internal/harness"
)

// TestScripts runs testdata/*.txt. Beside the usual commands, "status N PROGRAM..." demands an exit status.
func TestScripts(t *testing.T) {
	h.Require(t, "unzip", "bash")
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, h.Environment(t, "PATH="+filepath.Dir(h.Binary(t))+string(os.PathListSeparator)+os.Getenv("PATH"))...)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				err := ts.Exec(args[1], args[2:]...)
				if exit, exited := errors.AsType[*exec.ExitError](err); !exited || strconv.Itoa(exit.ExitCode()) != args[0] {
					ts.Fatalf("want exit status %s, got %v", args[0], err)
				}
			},
		},
	})
}
