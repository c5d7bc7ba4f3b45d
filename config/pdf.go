package config

import (
	"fmt"

	"github.com/resumegate/resumegate/openapi"
)

// PDFParameter returns the parameter of the document's PDF operation that takes the id,
// or nil if each user has one document.
func (d *Document) PDFParameter(operation *openapi.Operation) (*openapi.Argument, error) {
	place, variables := "", "exactly one variable, which takes the id"
	if d.PerUser() {
		place, variables = None, "no variable, since id is none"
	}
	parameter, err := IDParameter(operation, "pdf", place)
	if err != nil {
		return nil, fmt.Errorf("pdf: %q must have %s", operation.ID, variables)
	}
	return parameter, nil
}

// pdf checks the document of a view tool. A profile that drops the tool need not change a pdf that it inherits.
func (c *checker) pdf(document *Document) {
	if c.must(document.PDF != "", "the document %s has no pdf", document.Name); document.PDF == "" {
		return
	}
	if operation := c.operation("pdf", document.PDF); operation != nil {
		_, err := document.PDFParameter(operation)
		c.must(err == nil, "%v", err)
	}
}
