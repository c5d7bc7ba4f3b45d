// Package schema compiles JSON Schemas, validates against them, explains what
// is wrong in words that a model can act on, and renders the small views of a
// schema that a model is shown. Everything in it is safe for concurrent use.
package schema
