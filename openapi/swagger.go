package openapi

import "errors"

func (d *Document) fromSwagger(Shape, []Shape) (parameters []Shape, body, replies Shape, err error) {
	return nil, body, replies, errors.New("Swagger 2 is not converted yet")
}
