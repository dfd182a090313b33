package runner

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/glovebox-mcp/glovebox/tools/internal/wire"
)

func FuzzWorkerReply(f *testing.F) {
	f.Add(`{"Result":{"Outputs":[{"Name":"a","MIME":"a/b","Offset":0,"Size":60},{"Offset":60,"Size":40,"Meta":{}}],"Warnings":["a\nb"],"Data":{}}}`)
	f.Add(`{"Progress":{"Stage":"x\u001b","Done":9,"Total":-1,"Ratio":7}}`)
	f.Fuzz(func(t *testing.T, line string) {
		var message wire.Message
		if json.Unmarshal([]byte(line), &message) != nil {
			return
		}
		if message.Progress != nil {
			if p := checkProgress(*message.Progress); p.Ratio < 0 || p.Ratio > 1 || p.Done > p.Total || strings.Contains(p.Stage, "\x1b") {
				t.Errorf("progress %+v", p)
			}
		}
		const spool = 100
		if r := message.Result; r != nil && checkResult(r, spool, 3) == nil {
			var total int64
			for _, out := range r.Outputs {
				if total += out.Size; out.Offset < 0 || out.Size < 0 || out.Offset+out.Size > spool || total > spool || strings.Contains(strings.Join(r.Warnings, out.MIME), "\n") {
					t.Errorf("accepted %s", line)
				}
			}
		}
	})
}
