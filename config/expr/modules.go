package expr

import (
	"errors"
	"fmt"

	"github.com/itchyny/gojq"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Modules reads the text of a module that an expression includes. It is used only while the expression is compiled.
type Modules func(name string) ([]byte, error)

// LoadModule makes it a gojq.ModuleLoader.
func (read Modules) LoadModule(name string) (*gojq.Query, error) {
	if read == nil {
		return nil, errors.New("no module can be included here")
	}
	text, err := read(name)
	if err == nil {
		text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	}
	var module *gojq.Query
	if err == nil {
		module, err = gojq.Parse(string(text))
	}
	if err != nil {
		return nil, fmt.Errorf("the module %q: %w", name, err)
	}
	return module, nil
}
