package tool

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"mime"

	"github.com/resumegate/resumegate/config/expr"
	"github.com/resumegate/resumegate/openapi"
)

// request builds a step's request. If the step has a file, that is the body.
func (s *step) request(ctx context.Context, given arguments, vars expr.Vars) (openapi.Request, error) {
	if s.File == nil {
		return s.operation.Request(given)
	}
	described, err := s.File.JSON(ctx, vars.Args, vars)
	if err != nil {
		return openapi.Request{}, err
	}
	var file struct{ Field, Name, Type, Base64 string }
	if json.Unmarshal(described, &file) != nil || mime.FormatMediaType(file.Type, nil) == "" {
		return openapi.Request{}, errors.New("The file needs a name, a type such as application/pdf, and its content in base64.")
	}
	data, err := base64.StdEncoding.DecodeString(file.Base64)
	if err != nil {
		return openapi.Request{}, fmt.Errorf("The file is not valid base64: %w.", err)
	}
	return s.operation.RequestWithFile(given, openapi.File{Field: file.Field, Name: file.Name, MediaType: file.Type, Data: data})
}
