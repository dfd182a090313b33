package fsguard

import (
	"errors"
	"io"
	"os"
	"syscall"

	"github.com/glovebox-mcp/glovebox/tools"
)

// Copy appends content to a file, without looking at it.
func Copy(to *os.File, content *io.SectionReader) error {
	copied := copyInKernel(to, content)
	rest := content.Size() - copied
	if rest == 0 {
		return nil
	}
	_, err := io.CopyN(to, io.NewSectionReader(content, copied, rest), rest)
	if errors.Is(err, io.EOF) {
		return tools.Errorf(tools.Failed, "a file shrank while it was being read").WithHint("Try again.")
	}
	return err
}

func notFolder(path string, err error) error {
	if errors.Is(err, syscall.ENOTDIR) {
		return tools.Errorf(tools.Exists, "a file stands where the folder %q is needed", path).WithHint("Name another folder as output.")
	}
	return err
}
