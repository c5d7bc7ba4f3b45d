package config

import (
	"cmp"
	"net/http"

	"github.com/resumegate/resumegate/config/expr"
)

// maxUpload is the size of the largest photo, unless the profile sets less.
const maxUpload = 10_000_000

// Upload says how a photo tool's file gets to the product, and into the document.
type Upload struct {
	// Operation takes the file. {id} in its path is the document's id.
	Operation string `yaml:"operation"`
	// Field is the field of a multipart form that takes the file. Without it the file is the whole body.
	Field string `yaml:"field"`
	// MaxBytes is the product's own limit on the file's size.
	MaxBytes int `yaml:"max_bytes"`
	// Patch turns Operation's reply into the JSON Patch that puts the photo in the document.
	Patch *expr.Expr `yaml:"patch"`
}

// Limit returns the size of the largest file, in bytes.
func (u *Upload) Limit() int { return cmp.Or(u.MaxBytes, maxUpload) }

func (c *checker) upload(tool Tool) {
	upload := tool.Upload
	c.must((tool.Photo == "") == (upload == nil), "photo and upload go together: photo names the document, and upload says where the file goes")
	document := c.profile.Documents.Find(tool.Photo)
	if upload == nil || document == nil {
		return
	}
	c.must(document.Writable(), "the document %s has no write", document.Name)
	c.must(upload.Patch != nil, "upload.patch is missing: give a jq expression that turns the reply into a JSON Patch")
	c.must(upload.MaxBytes >= 0 && upload.MaxBytes <= maxUpload, "upload.max_bytes is at most %d", maxUpload)
	if operation := c.operation("upload.operation", upload.Operation); operation != nil {
		c.must(operation.Method == http.MethodPost || operation.Method == http.MethodPut, "upload.operation must be a POST or a PUT")
		c.pathFilled(operation, []string{"id"}, "only {id} has a value")
	}
}
