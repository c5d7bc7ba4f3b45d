// Package pdf says what is on each page of a PDF, and draws the pages. It runs
// PDFium as WebAssembly, with no files or network, and with limits on its memory and time.
//
// Errors are sentences for the model.
package pdf

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
)

const (
	// maxPages is how many pages are described.
	maxPages = 20
	// defaultTimeout bounds the reading of one PDF.
	defaultTimeout = 10 * time.Second
	// headerWithin is how far into a file PDFium looks for the header.
	headerWithin = 1024
)

var (
	errNotPDF    = errors.New("The product answered with something other than a PDF. The operator should check the profile's pdf.")
	errEncrypted = errors.New("The product's PDF needs a password, so its pages cannot be read.")
	errBroken    = fmt.Errorf("The product's PDF cannot be read: it is damaged, or needs more than the limit of %d MiB of memory.", maxMemory>>20)
)

// Request is a PDF to read.
type Request struct {
	// User is whose share of the limits the call takes.
	User string
	// Fetch gets the file. It is called only once the call is next, so that waiting calls hold no file.
	Fetch func(ctx context.Context) ([]byte, error)
	// Pictures asks for pictures of the pages.
	Pictures bool
	// Timeout bounds the reading, without the fetch or any wait. The default is ten seconds.
	Timeout time.Duration
}

// Report is what a PDF shows.
type Report struct {
	// Count is the number of its pages.
	Count int
	// Pages describes them, up to maxPages.
	Pages []Page
	// Pictures shows the first pages, as many as fit in the limits.
	Pictures []Picture
}

// Read fetches a PDF and reports on its pages. It stops when ctx ends.
func Read(ctx context.Context, request Request) (*Report, error) {
	leave, err := calls.enter(ctx, request.User)
	if err != nil {
		return nil, err
	}
	defer leave()
	// The start needs the most memory, so no file is held while it runs.
	engine := processEngine()
	if err := engine.wait(ctx); err != nil {
		return nil, err
	}
	file, err := request.Fetch(ctx)
	if err != nil {
		return nil, err
	}
	if !bytes.Contains(file[:min(len(file), headerWithin)], []byte("%PDF-")) {
		return nil, errNotPDF
	}
	if err := renders.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer renders.Release(1)

	timeout := cmp.Or(request.Timeout, defaultTimeout)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	limit := &budget{left: timeout, expire: func() { cancel(fmt.Errorf("The product's PDF takes longer to read than the limit of %s.", timeout)) }}
	report := new(Report)
	err = engine.run(ctx, func(instance pdfium.Pdfium) error {
		return report.read(ctx, limit, instance, file, request.Pictures)
	})
	switch {
	case err == nil, len(report.Pages) > 0:
		// A page that cannot be drawn costs only its picture and those after it.
		return report, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case errors.Is(err, pdfiumerrors.ErrPassword), errors.Is(err, pdfiumerrors.ErrSecurity):
		return nil, errEncrypted
	case errors.Is(err, errTooMuchText):
		return nil, err
	}
	return nil, errBroken
}

// read fills in the report: first all of Pages, and then Pictures one by one.
func (r *Report) read(ctx context.Context, limit *budget, instance pdfium.Pdfium, file []byte, pictures bool) error {
	var pages []openPage
	err := limit.spend(ctx, func() (err error) {
		pages, r.Count, err = open(instance, file)
		return err
	})
	if err != nil {
		return err
	}
	contents := make([]content, len(pages))
	for i, page := range pages {
		if err := limit.spend(ctx, func() (err error) { contents[i], err = page.content(); return err }); err != nil {
			return err
		}
	}
	if r.Pages = describe(contents); !pictures {
		return nil
	}
	room := maxPictureBytes
	for _, page := range pages[:min(len(pages), maxPictures)] {
		var picture Picture
		err := limit.spend(ctx, func() (err error) { picture, err = page.picture(); return err })
		if room -= len(picture.JPEG); err != nil || room < 0 {
			return err
		}
		r.Pictures = append(r.Pictures, picture)
	}
	return nil
}

// openPage is a page of a PDF that an instance has open.
type openPage struct {
	instance pdfium.Pdfium
	page     requests.Page
}

// open returns a PDF's pages up to maxPages, and how many it has in all.
func open(instance pdfium.Pdfium, file []byte) (pages []openPage, count int, err error) {
	opened, err := instance.OpenDocument(&requests.OpenDocument{File: &file})
	if err != nil {
		return nil, 0, err
	}
	counted, err := instance.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil || counted.PageCount < 1 {
		return nil, 0, cmp.Or(err, errBroken)
	}
	for i := range min(counted.PageCount, maxPages) {
		pages = append(pages, openPage{instance, requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: i}}})
	}
	return pages, counted.PageCount, nil
}
