package pdf

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/resumegate/resumegate/gateway/inflight"
)

const (
	// maxMemory bounds the memory of PDFium while it reads one PDF.
	maxMemory = 64 << 20
	// wasmPage is the unit of a WebAssembly memory's size.
	wasmPage = 64 << 10
	// startTimeout is how long a call waits for PDFium to be compiled.
	startTimeout = 5 * time.Minute
)

var errStarting = errors.New("The gateway is still preparing to read PDFs. Try again in a minute.")

// engine is PDFium, compiled from WebAssembly to machine code.
type engine struct {
	// ready is closed once pool or err is set.
	ready chan struct{}
	pool  pdfium.Pool
	err   error

	// mu is held while an instance is made, and next is the memory that it gets.
	mu   sync.Mutex
	next fixedMemory
}

// fixedMemory is a WebAssembly memory that grows in place. wazero's own is copied as it
// grows, and two PDFs that reached the limit left several hundred MB of garbage.
type fixedMemory []byte

func (m fixedMemory) Reallocate(size uint64) []byte { return m[:size] }

// Free does nothing: wazero may call it while Go code still reads the memory.
func (fixedMemory) Free() {}

// processEngine starts to compile PDFium when it is first called. That takes
// seconds, so it is done once for the process, and goes on if its caller leaves.
var processEngine = sync.OnceValue(func() *engine {
	e := &engine{ready: make(chan struct{})}
	go e.compile()
	return e
})

func (e *engine) compile() {
	defer close(e.ready)
	// Compiling takes some 250 MB, of which a tenth is needed afterwards.
	done, _ := inflight.Peak(context.Background()) // The only error is that of the context.
	defer done()
	defer func() {
		if cause := recover(); cause != nil {
			e.err = fmt.Errorf("%v", cause)
		}
	}()
	allocator := experimental.MemoryAllocatorFunc(func(_, _ uint64) experimental.LinearMemory { return e.next })
	e.pool, e.err = webassembly.Init(webassembly.Config{
		Context:  experimental.WithMemoryAllocator(context.Background(), allocator),
		MaxTotal: -1, // The queue has the limit.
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
// is used twice, so a PDF can neither harm another nor read what that left in memory.
func (e *engine) run(ctx context.Context, work func(pdfium.Pdfium) error) error {
	memory, release, err := reserve(maxMemory)
	if err != nil {
		return err
	}
	defer release()
	instance, err := e.newInstance(ctx, memory)
	if err != nil {
		return err
	}
	// Kill frees the instance whole. Close would run more of PDFium.
	defer func() { _ = instance.Kill() }()
	// go-pdfium has no method that sets the context of an instance's calls, and
	// to Kill it from another goroutine races with the call that is running.
	reflect.ValueOf(instance.GetImplementation()).Elem().FieldByName("Context").Set(reflect.ValueOf(ctx))
	return work(instance)
}

func (e *engine) newInstance(ctx context.Context, memory fixedMemory) (pdfium.Pdfium, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.next = memory
	defer func() { e.next = nil }()
	return e.pool.GetInstanceWithContext(ctx)
}
