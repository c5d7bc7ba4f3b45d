package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/jpeg"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/requests"
)

var plain = fileOf(square, nil, at(10, 10, "Ada"))

func TestBadPDFCostsOneCall(t *testing.T) {
	protected := fpdf.New("P", "mm", "A4", "")
	protected.SetProtection(0, "user", "owner")
	protected.AddPage()
	var encrypted bytes.Buffer
	if err := protected.Output(&encrypted); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"empty":         {nil, errNotPDF},
		"a web page":    {[]byte("<html>Sign in</html>"), errNotPDF},
		"cut short":     {plain[:60], errBroken},
		"no pages":      {fileOf(square, nil), errBroken},
		"encrypted":     {encrypted.Bytes(), errEncrypted},
		"out of memory": {bomb(), errBroken},
		"too much text": {fileOf(square, nil, rows(1, 2, 80, strings.Repeat("ab ", 600))), errTooMuchText},
	} {
		t.Run(name, func(t *testing.T) {
			mustRead(t, requestFor(t, plain))
			if _, err := Read(t.Context(), requestFor(t, c.file)); !errors.Is(err, c.want) {
				t.Errorf("got %v, want %v", err, c.want)
			}
			if got := mustRead(t, requestFor(t, plain)).Pages[0].Starts; got != "Ada" {
				t.Errorf("the next PDF starts with %q", got)
			}
		})
	}
}

func TestEndlessPDFMeetsTheTimeLimit(t *testing.T) {
	mustRead(t, requestFor(t, plain))
	request := requestFor(t, fileOf(square, nil, slowPage))
	request.Timeout = 100 * time.Millisecond
	if _, err := Read(t.Context(), request); err == nil || !strings.Contains(err.Error(), "limit of 100ms") {
		t.Errorf("got %v", err)
	}
	mustRead(t, requestFor(t, plain))
}

func TestWorkStopsWhenItsContextEnds(t *testing.T) {
	mustRead(t, requestFor(t, plain))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := processEngine().run(ctx, func(instance pdfium.Pdfium) error {
		pages, _, err := open(instance, fileOf(square, nil, slowPage))
		if err != nil {
			t.Fatal(err)
		}
		time.AfterFunc(50*time.Millisecond, cancel)
		_, err = pages[0].picture()
		return err
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestPDFiumSeesNoFiles(t *testing.T) {
	mustRead(t, requestFor(t, plain))
	path := t.TempDir() + "/own.pdf"
	document := fpdf.New("P", "mm", "A4", "")
	if err := document.OutputFileAndClose(path); err != nil {
		t.Fatal(err)
	}
	err := processEngine().run(t.Context(), func(instance pdfium.Pdfium) error {
		_, err := instance.OpenDocument(&requests.OpenDocument{FilePath: &path})
		return err
	})
	if err == nil {
		t.Error("PDFium opened a file of the host's")
	}
}

func TestPicturesKeepToTheirLimits(t *testing.T) {
	noise := make([]byte, 400*400)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	noisy := []string{streamOf("/Subtype/Image/Width 400/Height 400/ColorSpace/DeviceGray/BitsPerComponent 8", string(noise))}
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"many pages":      {fileOf("/MediaBox [0 0 1000 100]", nil, slices.Repeat([]string{""}, 200)...), "200 pages, 20 described, 6 pictures of 800x80"},
		"a huge page":     {fileOf("/MediaBox [0 0 14000 140000]", nil, ""), "1 pages, 1 described, 1 pictures of 200x2000"},
		"a very low page": {fileOf("/MediaBox [0 0 14000 3]", nil, ""), "1 pages, 1 described, 1 pictures of 800x1"},
		"large pictures":  {fileOf(square, noisy, slices.Repeat([]string{"1000 0 0 1000 0 0 cm /X Do"}, 4)...), "4 pages, 4 described, 3 pictures of 800x800"},
	} {
		t.Run(name, func(t *testing.T) {
			request := requestFor(t, c.file)
			request.Pictures = true
			report := mustRead(t, request)
			size, err := jpeg.DecodeConfig(bytes.NewReader(report.Pictures[0].JPEG))
			got := fmt.Sprintf("%d pages, %d described, %d pictures of %dx%d", report.Count, len(report.Pages), len(report.Pictures), size.Width, size.Height)
			if err != nil || got != c.want {
				t.Errorf("got %s (%v), want %s", got, err, c.want)
			}
		})
	}
}

func TestQueueLeavesOtherUsersTheirShare(t *testing.T) {
	mustRead(t, requestFor(t, plain))
	ctx, cancel := context.WithCancel(t.Context())
	var waiting sync.WaitGroup
	fetching, refused := make(chan string, 2*maxUsers), make(chan error, 2*maxUsers)
	// start makes a call whose product never answers.
	start := func(user string) {
		waiting.Go(func() {
			_, err := Read(ctx, Request{User: user, Fetch: func(ctx context.Context) ([]byte, error) {
				fetching <- user
				<-ctx.Done()
				return nil, ctx.Err()
			}})
			if ctx.Err() == nil {
				refused <- err
			}
		})
	}
	for range maxUserCalls + 1 {
		start("greedy")
	}
	if <-fetching; !errors.Is(<-refused, errUserBusy) {
		t.Error("the user's call past the limit was not refused as the user's")
	}
	mustRead(t, requestFor(t, plain))
	for i := range maxUsers - 1 {
		if start(fmt.Sprint(i)); <-fetching == "greedy" {
			t.Error("two of one user's calls ran at once")
		}
	}
	if _, err := Read(ctx, requestFor(t, plain)); !errors.Is(err, errBusy) {
		t.Errorf("with the queue full: %v", err)
	}
	cancel()
	if waiting.Wait(); len(calls.users) > 0 || len(refused) > 0 {
		t.Errorf("%d users are left in the queue, and %d more calls were refused", len(calls.users), len(refused))
	}
}
