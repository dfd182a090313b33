package confine

import (
	"os"
	"testing"

	"github.com/glovebox-mcp/glovebox/confine/internal/syscalls"
)

func TestCompiledFiltersAreCurrent(t *testing.T) {
	compiled, err := os.ReadFile("filters/tables.sha256")
	if err != nil || string(compiled) != syscalls.Digest() {
		t.Fatalf("the tables changed after the filters were compiled; run go generate ./confine (%v)", err)
	}
}
