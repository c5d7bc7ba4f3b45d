package tool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/resumegate/resumegate/config"
	"github.com/resumegate/resumegate/config/expr"
	"github.com/resumegate/resumegate/gateway/document"
	"github.com/resumegate/resumegate/gateway/journal"
	"github.com/resumegate/resumegate/gateway/link"
	"github.com/resumegate/resumegate/gateway/photo"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/openapi"
)

// receiveFunc puts the photo that a user has chosen into a document.
type receiveFunc func(ctx context.Context, request Request, id string, file photo.Photo) Result

// photoTool gives a link to a page where the user picks a photo for a document.
// The call itself changes nothing. Receive does, once the user has chosen.
func (s *Surface) photoTool(spec config.Tool, kind *document.Type) (*Tool, error) {
	id := idArgument(spec, kind)
	t := &Tool{}
	t.Description = fmt.Sprintf("Gives a link where the user adds a photo to the %s.", spec.Photo)
	t.declared.add(id, nonEmptyString, true)
	t.run = func(ctx context.Context, request Request, args arguments) Result {
		result := Result{DocumentID: text(args[id])}
		// A wrong id or a lock fails now, not in the user's browser.
		if result.Err = kind.CheckWritable(ctx, s.session(request.Caller), result.DocumentID); result.Err == nil {
			result.Text, result.Err = s.options.UploadLink(ctx, request.Caller, link.Upload{
				Tool: t.Name, Scope: t.Scope, Noun: spec.Photo, DocumentID: result.DocumentID, MaxBytes: spec.Upload.Limit(),
			})
		}
		return result
	}
	var err error
	t.receive, err = s.photoReceiver(spec, kind)
	return t, err
}

// Receive is the second half of a photo tool's call: it takes the file from the tool's page.
func (t *Tool) Receive(ctx context.Context, request Request, id string, file photo.Photo) Result {
	// The profile may have changed since the link was made.
	if t == nil || t.receive == nil || t.checkScopes(request.Caller) != nil {
		return Result{Err: link.ErrWithdrawn}
	}
	request.Call = journal.Call{Caller: request.Caller, RequestID: request.ID, Tool: t.Name, Event: t.Event}
	return t.receive(ctx, request, id, file)
}

// uploadOperation finds the operation that takes a file. Of one in the OpenAPI document only
// the method and path count, since a body that needs a file makes it unusable for other tools.
func (s *Surface) uploadOperation(ref string) (*openapi.Operation, error) {
	operation, err := s.options.API.Operation(ref)
	if operation == nil || openapi.IsInline(ref) {
		return operation, err
	}
	if slices.ContainsFunc(operation.PathArguments(), func(name string) bool { return name != "id" }) {
		return nil, fmt.Errorf("the path of %s has a variable other than {id}: write the operation inline", ref)
	}
	return openapi.Inline(operation.Method + " " + strings.TrimPrefix(operation.Path, "/"))
}

func (s *Surface) photoReceiver(spec config.Tool, kind *document.Type) (receiveFunc, error) {
	operation, err := s.uploadOperation(spec.Upload.Operation)
	if err != nil {
		return nil, err
	}
	// send gives the product the file, and returns the patch that shows it.
	send := func(ctx context.Context, request Request, args arguments, file photo.Photo) ([]byte, error) {
		call, err := operation.RequestWithFile(args, openapi.File{Field: spec.Upload.Field, Name: file.Name, MediaType: file.MediaType, Data: file.Data})
		if err != nil {
			return nil, err
		}
		reply, err := s.options.Do(ctx, request.Caller, call)
		if err != nil {
			return nil, err
		}
		answer, err := textOf(reply)
		if err != nil {
			return nil, err
		}
		return spec.Upload.Patch.JSON(ctx, expr.Decode(answer), expr.Vars{Args: expr.DecodeArguments(args), Origin: s.options.Origin})
	}
	var patchTool config.Tool
	if found := s.options.Profile.Tools.Find(s.toolNames(spec.Photo).Patch); found != nil {
		patchTool = *found
	}
	edit, err := s.withAfter(patchTool, "id", func(ctx context.Context, request Request, args arguments, patch document.Patch) Result {
		session := document.Session{Do: s.as(request.Caller), Call: request.Call}
		outcome, err := kind.Patch(ctx, session, text(args["id"]), patch)
		if refusal, ok := errors.AsType[*document.PatchError](err); ok && refusal.Base != "" {
			// The photo has changed since the assistant last read it. The user has just chosen this one, so it wins.
			patch.Base = refusal.Base
			outcome, err = kind.Patch(ctx, session, text(args["id"]), patch)
		}
		return Result{Text: outcome.Result, Err: err, DocumentID: text(args["id"]), Version: outcome.Version, Wrote: outcome.Wrote}
	})
	return func(ctx context.Context, request Request, id string, file photo.Photo) Result {
		// The product would keep a file that no document can take.
		if err := kind.CheckWritable(ctx, s.session(request.Caller), id); err != nil {
			return Result{DocumentID: id, Err: err}
		}
		args := arguments{"id": []byte(rawjson.Quote(id))}
		operations, err := send(ctx, request, args, file)
		if err != nil {
			return Result{DocumentID: id, Err: err}
		}
		return edit(ctx, request, args, document.Patch{Parts: []document.Part{{Operations: operations}}})
	}, err
}
