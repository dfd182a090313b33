// Package wasmcodec runs libwebp, libavif with libaom, and libheif with libde265 as WebAssembly.
//
// The builds are those of the github.com/gen2brain modules. Their own functions are not used,
// since they compile the code afresh in every process. Build with the tag nodynamic,
// or those modules open the system's libraries at start-up, to no purpose.
//
// Each function needs its codec's [tools.Need] to have been loaded.
package wasmcodec

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/glovebox-mcp/glovebox/tools"
)

// errRefused is all that the decoders say of a file that they cannot read.
var errRefused = errors.New("its pixels cannot be decoded")

// Needs lists every codec.
func Needs() []tools.Need {
	return []tools.Need{WebPEncoder(), AVIFEncoder(), AVIFDecoder(), HEVCDecoder()}
}

// A codec is a compiled module.
type codec struct {
	runtime wazero.Runtime
	module  wazero.CompiledModule
}

func (c *codec) need(name string, packed []byte) tools.Need {
	return tools.Need{Name: name, Load: func(machine tools.Machine) error {
		unpacker, err := gzip.NewReader(bytes.NewReader(packed))
		if err != nil {
			return err
		}
		module, err := io.ReadAll(unpacker)
		if err != nil {
			return err
		}
		dir := filepath.Join(machine.CacheDir, name)
		if c.compile(module, dir) == nil {
			return nil
		}
		// A damaged cache or a full disk costs time only.
		_ = os.RemoveAll(dir)
		return c.compile(module, "")
	}}
}

func (c *codec) compile(module []byte, cacheDir string) (err error) {
	ctx := experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0))
	config := wazero.NewRuntimeConfig().WithDebugInfoEnabled(false)
	if cacheDir != "" {
		cache, err := wazero.NewCompilationCacheWithDir(cacheDir)
		if err != nil {
			return err
		}
		config = config.WithCompilationCache(cache)
	}
	c.runtime = wazero.NewRuntimeWithConfig(ctx, config)
	if c.module, err = c.runtime.CompileModule(ctx, module); err != nil {
		return err
	}
	_, err = wasi_snapshot_preview1.Instantiate(ctx, c.runtime)
	return err
}

// An instance is one copy of a codec, which can reach nothing but its own memory.
// After its first failure every call returns zero, so callers check err once.
type instance struct {
	module api.Module
	memory []byte
	err    error
}

// start makes an instance whose memory can grow to about room bytes without being copied.
func (c *codec) start(room int) *instance {
	const base, most = 16 << 20, 1 << 30
	in := &instance{memory: make([]byte, 0, min(base+room, most))}
	ctx := experimental.WithMemoryAllocator(context.Background(), in)
	in.module, in.err = c.runtime.InstantiateModule(ctx, c.module, wazero.NewModuleConfig().WithName(""))
	return in
}

// Allocate implements [experimental.MemoryAllocator].
func (in *instance) Allocate(_, _ uint64) experimental.LinearMemory { return in }

// Reallocate implements [experimental.LinearMemory].
func (in *instance) Reallocate(size uint64) []byte {
	in.memory = slices.Grow(in.memory, int(size)-len(in.memory))[:size]
	return in.memory
}

// Free implements [experimental.LinearMemory].
func (in *instance) Free() { in.memory = nil }

func (in *instance) close() {
	if in.module != nil {
		_ = in.module.Close(context.Background()) // it holds nothing but memory
	}
}

func (in *instance) call(name string, args ...int) int {
	if in.err != nil {
		return 0
	}
	stack := make([]uint64, len(args))
	for i, arg := range args {
		stack[i] = uint64(arg)
	}
	if in.err = in.module.ExportedFunction(name).CallWithStack(context.Background(), stack); in.err != nil {
		return 0
	}
	return int(uint32(stack[0]))
}

func (in *instance) alloc(size int) int {
	address := in.call("malloc", size)
	if address == 0 && in.err == nil {
		in.err = tools.Errorf(tools.OutOfMemory, "the image is too large for its codec").WithHint("Make it smaller first.")
	}
	return address
}

// put copies data into the instance.
func (in *instance) put(data []byte) int {
	address := in.alloc(len(data))
	if in.err == nil {
		copy(in.memory[address:], data)
	}
	return address
}

// putPixels copies a picture into the instance, with no gaps between its rows.
func (in *instance) putPixels(pix []byte, stride int, size image.Point) int {
	address := in.alloc(4 * size.X * size.Y)
	for y := 0; y < size.Y && in.err == nil; y++ {
		copy(in.memory[address+4*size.X*y:], pix[y*stride:][:4*size.X])
	}
	return address
}

func (in *instance) number(address int) int {
	return int(binary.LittleEndian.Uint32(in.memory[address:]))
}

// encoded returns a copy of an encoder's result, whose size is stored at sizeAddress.
func (in *instance) encoded(format string, address, sizeAddress int) ([]byte, error) {
	if in.err != nil {
		return nil, in.err
	}
	if address == 0 {
		return nil, tools.Errorf(tools.Failed, "the %s encoder could not write this image", format).
			WithHint("Make it smaller, lower the quality, or choose another format.")
	}
	return slices.Clone(in.memory[address:][:in.number(sizeAddress)]), nil
}
