package openapi

import (
	"bytes"
	"encoding/json"
	"mime"
	"mime/multipart"
	"net/textproto"
	"strings"
)

// File is a file to send.
type File struct {
	// Field is the field of a multipart form that takes it. Without one it is the whole body.
	Field           string
	Name, MediaType string
	Data            []byte
}

// RequestWithFile is Request with only the parameters taken from args, and a file as the body.
func (o *Operation) RequestWithFile(args map[string]json.RawMessage, file File) (Request, error) {
	request, err := o.parameters(args, nil)
	if err != nil {
		return request, err
	}
	if file.Field == "" {
		request.setHeader("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file.Name}))
		request.setBody(file.MediaType, file.Data)
		return request, nil
	}
	const framing = 1 << 10
	body := bytes.NewBuffer(make([]byte, 0, len(file.Data)+framing))
	form := multipart.NewWriter(body)
	// This is how browsers send a quote. Node's parser refuses one that a backslash escapes.
	name := strings.ReplaceAll(file.Name, `"`, "%22")
	// A buffer takes every write.
	part, _ := form.CreatePart(textproto.MIMEHeader{"Content-Disposition": {multipart.FileContentDisposition(file.Field, name)}, "Content-Type": {file.MediaType}})
	_, _ = part.Write(file.Data)
	err = form.Close()
	request.setBody(form.FormDataContentType(), body.Bytes())
	return request, err
}
