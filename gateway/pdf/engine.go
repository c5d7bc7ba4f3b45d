package pdf

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	// maxMemory bounds the memory of PDFium while it reads one PDF.
	maxMemory = 96 << 20
	// wasmPage is the unit of a WebAssembly memory's size.
	wasmPage = 64 << 10
	// startTimeout is how long a call waits for PDFium to be compiled.
	startTimeout = 2 * time.Minute
)

var errStarting = errors.New("The gateway is still preparing to read PDFs. Try again in a minute.")

// engine is PDFium, compiled from WebAssembly to machine code.
type engine struct {
	// ready is closed once pool or err is set.
	ready chan struct{}
	pool  pdfium.Pool
	err   error
}

// processEngine starts to compile PDFium when it is first called. That takes
// seconds, so it is done once for the process, and goes on if its caller leaves.
var processEngine = sync.OnceValue(func() *engine {
	e := &engine{ready: make(chan struct{})}
	go e.compile()
	return e
})

func (e *engine) compile() {
	defer close(e.ready)
	// Compiling leaves several times as much garbage as code.
	defer debug.FreeOSMemory()
	defer func() {
		if cause := recover(); cause != nil {
			e.err = fmt.Errorf("%v", cause)
		}
	}()
	e.pool, e.err = webassembly.Init(webassembly.Config{
		MaxTotal: maxRenders,
		// The defaults would give PDFium all the host's files, and the process's output.
		FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithMemoryLimitPages(maxMemory / wasmPage).
			WithCloseOnContextDone(true),
	})
}

// wait returns once the engine can be used.
func (e *engine) wait(ctx context.Context) error {
	select {
	case <-e.ready:
	case <-time.After(startTimeout):
		return errStarting
	case <-ctx.Done():
		return ctx.Err()
	}
	if e.err != nil {
		return fmt.Errorf("The gateway cannot read PDFs on this system. Tell the operator: %w", e.err)
	}
	return nil
}

// run gives work a new instance of PDFium, which is stopped when ctx ends. No instance
// is used twice, so a PDF can neither harm nor read what the next one leaves in memory.
func (e *engine) run(ctx context.Context, work func(pdfium.Pdfium) error) error {
	instance, err := e.pool.GetInstanceWithContext(ctx)
	if err != nil {
		return err
	}
	// Kill frees the instance whole. Close would run more of PDFium, with no time limit.
	kill := sync.OnceFunc(func() { _ = instance.Kill() })
	defer kill()
	defer context.AfterFunc(ctx, kill)()
	return work(instance)
}
