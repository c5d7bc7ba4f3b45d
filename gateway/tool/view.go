package tool

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/gateway/app"
	"github.com/resumegate/resumegate/gateway/document"
	"github.com/resumegate/resumegate/gateway/pdf"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/openapi"
)

const (
	// viewMetaKey is the member of a result's _meta that the App shows.
	viewMetaKey = "resumegate/view"
	pictureType = "image/jpeg"
)

// viewResult is what the model reads.
type viewResult struct {
	Pages    []pdf.Page      `json:"pages"`
	Note     string          `json:"note,omitempty"`
	Warnings json.RawMessage `json:"warnings,omitempty"`
}

// viewMeta is what the App gets beside that.
type viewMeta struct {
	// Tool is called again for a new link.
	Tool      string          `json:"tool"`
	Pages     []viewPicture   `json:"pages"`
	PageCount int             `json:"pageCount"`
	Download  json.RawMessage `json:"download,omitempty"`
}

type viewPicture struct {
	// Source is a data URL. Without one, the picture is among the result's images.
	Source string `json:"src,omitempty"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

// view is a tool that reports on the pages of a document's PDF.
type view struct {
	surface *Surface
	kind    *document.Type
	// name is the tool's, and id and images are those of its arguments.
	name, id, images string
	// operation gives the PDF. idParameter is nil if each user has one document.
	operation   *openapi.Operation
	idParameter *openapi.Argument
	private     bool
}

func (s *Surface) viewTool(spec config.Tool, kind *document.Type) (t *Tool, err error) {
	profile := s.options.Profile
	v := &view{surface: s, kind: kind, name: spec.Name, id: idArgument(spec, kind), images: spec.Argument("images")}
	// A profile that keeps its download links private must not give an open one here.
	v.private = slices.ContainsFunc(profile.Tools, func(other config.Tool) bool { return other.Private })
	if v.operation, err = s.options.API.Operation(profile.Documents.Find(spec.View).PDF); err != nil {
		return nil, err
	}
	if v.idParameter, err = profile.Documents.Find(spec.View).PDFParameter(v.operation); err != nil {
		return nil, err
	}
	t = &Tool{ReadOnly: true, Idempotent: true, run: v.run, App: app.Pages}
	t.Description = fmt.Sprintf("How each page of a %s's PDF starts, ends and is filled (%%).", spec.View)
	t.declared.add(v.id, nonEmptyString, true)
	t.declared.add(v.images, json.RawMessage(`{"type":"boolean","description":"Adds pictures."}`), false)
	return t, nil
}

func (v *view) run(ctx context.Context, request Request, args arguments) Result {
	result := Result{DocumentID: text(args[v.id])}
	result.Err = v.fill(ctx, request, string(args[v.images]) == "true", &result)
	return result
}

func (v *view) fill(ctx context.Context, request Request, images bool, result *Result) error {
	// The read comes first, so that a wrong id fails as in other tools, and costs no PDF.
	session := v.surface.session(request.Caller)
	warnings, err := v.kind.PresentWarnings(ctx, session, result.DocumentID)
	if err != nil {
		return err
	}
	given := arguments{}
	if v.idParameter != nil {
		given[v.idParameter.Name] = rawjson.Marshal(result.DocumentID)
	}
	download, err := v.operation.Request(given)
	if err != nil {
		return err
	}
	report, err := pdf.Read(ctx, pdf.Request{
		User: request.Caller.User, Pictures: images || !request.NoApps,
		Fetch: func(ctx context.Context) ([]byte, error) {
			reply, err := session.Do(ctx, download)
			if err != nil {
				return nil, err
			}
			return reply.Body, nil
		},
	})
	if err != nil {
		return err
	}
	result.Text = rawjson.Marshal(viewResult{Pages: report.Pages, Note: noteOn(report, images), Warnings: json.RawMessage(warnings)})
	meta := viewMeta{Tool: v.name, PageCount: report.Count, Pages: []viewPicture{}}
	for _, picture := range report.Pictures {
		shown := viewPicture{Width: picture.Width, Height: picture.Height}
		if images {
			result.Images = append(result.Images, Image{MIMEType: pictureType, Data: picture.JPEG})
		} else {
			shown.Source = "data:" + pictureType + ";base64," + base64.StdEncoding.EncodeToString(picture.JPEG)
		}
		meta.Pages = append(meta.Pages, shown)
	}
	if !request.NoApps {
		// Link logs a failure, and the pages are of use without it.
		meta.Download, _ = v.surface.options.Link(ctx, request.Caller, download, v.private)
		result.Meta = map[string]json.RawMessage{viewMetaKey: rawjson.Marshal(meta)}
	}
	return nil
}

// noteOn says what the model does not get of a PDF, or returns "".
func noteOn(report *pdf.Report, images bool) string {
	var notes []string
	if len(report.Pages) < report.Count {
		notes = append(notes, fmt.Sprintf("The PDF has %d pages. Only the first %d are described.", report.Count, len(report.Pages)))
	}
	if images && len(report.Pictures) < report.Count {
		notes = append(notes, fmt.Sprintf("Pictures of only %d of the %d pages fit in the limits.", len(report.Pictures), report.Count))
	}
	if bytes.ContainsRune(rawjson.Marshal(report.Pages), pdf.Unknown) {
		notes = append(notes, string(pdf.Unknown)+" is no typo, but a drawn character that the PDF does not name.")
	}
	return strings.Join(notes, " ")
}
