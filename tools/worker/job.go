package worker

import (
	"bytes"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/glovebox-mcp/glovebox/confine"
	"github.com/glovebox-mcp/glovebox/tools"
	"github.com/glovebox-mcp/glovebox/tools/catalog"
	"github.com/glovebox-mcp/glovebox/tools/internal/wire"
)

// progressInterval keeps a tool that reports every row from flooding the pipe.
const progressInterval = 50 * time.Millisecond

func runJob(server *link, setup wire.Setup, c *catalog.Catalog) error {
	order := setup.Job
	go server.exitWithServer(len(order.Programs) > 0)
	entry, err := c.Lookup(order.Tool)
	if err != nil {
		return err
	}
	run, err := entry.Tool.Bind(order.Options)
	if err != nil {
		return err
	}
	handles := make([]*os.File, len(order.Handles))
	for i, handle := range order.Handles {
		handles[i] = os.NewFile(handle, "input")
	}
	host := wire.Host{Job: order, Spool: handles[0], Progress: throttle(server)}
	if err := loadEngines(entry.Tool, order); err != nil {
		return err
	}
	var loosening *confine.Converter
	if len(order.Programs) > 0 {
		converters, err := newConverters(order, handles)
		if err != nil {
			return err
		}
		host.Converters, loosening = converters, converters.loosening()
	}
	if err := seal(setup, loosening); err != nil {
		return err
	}

	inputs, err := inputsOf(order, handles)
	if err != nil {
		return err
	}
	job := tools.NewJob(host, inputs)
	err = survive(func() error { return run(job) })
	result, finishErr := job.Finish()
	switch {
	case result.Need != "":
		result = wire.Result{Need: result.Need}
	case err != nil:
		return err
	case finishErr != nil:
		return finishErr
	}
	server.send(wire.Message{Result: &result})
	return nil
}

func loadEngines(tool *tools.Tool, order *wire.Job) error {
	for _, need := range slices.Concat(tool.Needs, tool.MayNeed) {
		if !need.IsConverter() && slices.Contains(order.Needs, need.Name) {
			if err := need.Load(tools.Machine{CacheDir: order.CacheDir, FontDirs: order.FontDirs}); err != nil {
				return tools.Errorf(tools.Failed, "%s could not be loaded: %v", need.Name, err)
			}
		}
	}
	return nil
}

func inputsOf(order *wire.Job, handles []*os.File) ([]*tools.Input, error) {
	inputs := make([]*tools.Input, len(order.Inputs))
	for i, in := range order.Inputs {
		var source io.ReaderAt = bytes.NewReader(in.Data)
		if in.Handle > 0 {
			source = handles[in.Handle]
		}
		inputs[i] = &tools.Input{
			SectionReader: io.NewSectionReader(source, in.Offset, in.Size),
			Name:          in.Name, Location: in.Path, ModTime: in.ModTime, Folder: in.Folder, Executable: in.Executable,
		}
		if in.OnlyIfZip && !isZip(inputs[i]) {
			return nil, inputs[i].Blame(tools.KeyRefusal())
		}
	}
	return inputs, nil
}

func isZip(in io.ReaderAt) bool {
	var signature [4]byte
	_, err := in.ReadAt(signature[:], 0)
	return err == nil && string(signature[:]) == "PK\x03\x04"
}

func throttle(server *link) func(wire.Progress) {
	var mu sync.Mutex
	var stage string
	var last time.Time
	return func(progress wire.Progress) {
		mu.Lock()
		defer mu.Unlock()
		if progress.Stage != stage || time.Since(last) >= progressInterval {
			stage, last = progress.Stage, time.Now()
			server.send(wire.Message{Progress: &progress})
		}
	}
}
