package config

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/resumegate/resumegate/config/expr"
	"github.com/resumegate/resumegate/internal/rawjson"
	"github.com/resumegate/resumegate/openapi"
	"github.com/resumegate/resumegate/schema"
)

// checker gathers every mistake that can be seen without the upstream.
type checker struct {
	profile *Profile
	// at and subject are the place and the name of the part that is being checked.
	at      Position
	subject string
	found   []error
}

func (p *Profile) check(at Position) error {
	c := &checker{profile: p}
	c.about(at, "the profile")
	c.must(p.WebhookHeaders == "" || httpguts.ValidHeaderFieldName(p.WebhookHeaders), "webhook_headers must be the start of a header name, such as X-Example")
	c.about(p.Limits.At, "limits")
	c.must(min(p.Limits.Calls, p.Limits.Arguments, p.Limits.Result) >= 0, "a limit cannot be negative")
	c.keys(p.Keys)
	c.session(p.Session)
	p.withoutOpenAPI = nil // The Caddyfile decides whether the operations of keys and session are used.
	c.login(p.Login)
	for _, scope := range p.Scopes {
		c.about(scope.At, "the scope "+scope.Name)
		c.must(scopeName.MatchString(scope.Name), "a name is printable ASCII with no space, quote or backslash")
		c.must(scope.Title != "", "give it a title for the consent page")
		for _, included := range scope.Includes {
			c.scope(included)
		}
	}
	for _, rule := range p.Errors {
		c.about(rule.At, "an error rule")
		c.must(rule.When != nil, "give it a when")
		c.must(rule.Say != "" || rule.Status != 0 || rule.Wait != nil || rule.Message != nil || rule.OnSuccess, "give it a say, status or wait, or else a message or on_success")
		c.must(rule.Status == 0 || rule.Status >= 400 && rule.Status <= 599, "status is from 400 to 599")
	}
	for _, document := range p.Documents {
		c.document(document)
		c.children(document)
		c.warnings(document)
	}
	for _, tool := range p.Tools {
		before := p.withoutOpenAPI
		if c.tool(tool); tool.Expendable {
			p.withoutOpenAPI = before
		}
	}
	for _, resource := range p.Resources {
		c.resource(resource)
	}
	for _, prompt := range p.Prompts {
		c.prompt(prompt)
	}
	return errors.Join(c.found...)
}

// scopeName is RFC 6749's scope-token (section 3.3).
var scopeName = regexp.MustCompile(`^[\x21\x23-\x5B\x5D-\x7E]+$`)

func (c *checker) about(at Position, subject string) { c.at, c.subject = at, subject }

func (c *checker) must(holds bool, format string, args ...any) {
	if !holds {
		c.found = append(c.found, c.at.Errorf("%s: %s", c.subject, fmt.Sprintf(format, args...)))
	}
}

// needsOpenAPI notes a mistake for the case that no OpenAPI document is named.
func (c *checker) needsOpenAPI(reason, otherFix string) {
	c.profile.withoutOpenAPI = append(c.profile.withoutOpenAPI, c.at.Errorf("%s: %s, and there is no OpenAPI document: set openapi, or %s", c.subject, reason, otherFix))
}

// operation checks a reference, and returns its operation if it is written
// inline. An id can only be checked against the OpenAPI document, and gives nil.
func (c *checker) operation(setting, ref string) *openapi.Operation {
	if !openapi.IsInline(ref) {
		c.must(ref != "", "%s is missing: give an operation id, or a method and a path such as \"GET resumes/{id}\"", setting)
		c.must(!strings.HasPrefix(ref, "/"), "%s lacks a method; did you mean \"GET %s\"?", setting, ref)
		c.needsOpenAPI(ref+" is an operation id", `write the operation inline, as in "GET resumes/{id}"`)
		return nil
	}
	operation, err := openapi.Inline(ref)
	c.must(err == nil, "%s: %v", setting, err)
	return operation
}

// pathFilled checks that an inline operation's path has no variables but the given ones.
func (c *checker) pathFilled(operation *openapi.Operation, given []string, fix string) {
	if operation == nil {
		return
	}
	for _, name := range operation.PathArguments() {
		c.must(slices.Contains(given, name), "nothing fills {%s} in the path of %s: %s", name, operation.ID, fix)
	}
}

// get checks an optional GET that the gateway calls with no arguments.
func (c *checker) get(setting, ref string) {
	if ref != "" {
		operation := c.operation(setting, ref)
		c.must(operation == nil || operation.Method == http.MethodGet, "%s must be a GET", setting)
		c.pathFilled(operation, nil, setting+" is called with no arguments, so give it a path with no variable")
	}
}

// call checks an operation that gets the given arguments, unless a request builds others.
func (c *checker) call(setting, ref string, request *expr.Expr, given ...string) {
	if operation := c.operation(setting+".operation", ref); request == nil {
		c.pathFilled(operation, given, "give "+setting+" a request")
	}
}

func (c *checker) pointer(setting, text string) {
	_, err := rawjson.ParsePointer(text)
	c.must(err == nil, "%s is a JSON Pointer such as /data: %v", setting, err)
}

func (c *checker) scope(name string) {
	c.must(name == "" || c.profile.Scopes.Find(name) != nil, "the scope %q is not declared%s", name, Suggest(name, c.profile.Scopes.Names()))
}

// documentNamed returns the declared document, or nil.
func (c *checker) documentNamed(name string) *Document {
	document := c.profile.Documents.Find(name)
	c.must(name == "" || document != nil, "the document %q is not declared%s", name, Suggest(name, c.profile.Documents.Names()))
	return document
}

func (c *checker) keys(keys Keys) {
	c.about(keys.At, "keys")
	c.get("check", keys.Check)
	c.get("identify", keys.Identify)
	c.must((keys.Identify == "") == (keys.Subject == nil), "identify and subject go together: the call that names a key's owner, and the jq for their id in its reply")
	c.headerName(keys.Header)
	c.must(keys.Page == "" || IsPage(keys.Page), "page must start with https://, or with / for a path on the public site")
}

// IsPage reports whether a link to this address leads to the same place from every page.
func IsPage(address string) bool {
	return strings.HasPrefix(address, "/") || Source{Ref: address}.IsURL()
}

func (c *checker) session(session *Session) {
	if session == nil {
		return
	}
	c.about(session.At, "session")
	c.must(session.Identify != "" && session.Subject != nil && session.Login != "", "it needs identify, subject and login")
	c.get("identify", session.Identify)
	if session.Mint != nil {
		c.call("mint", session.Mint.Operation, session.Mint.Request, "name")
		c.must(session.Mint.Key != nil, "mint needs key: the jq for the new key in the reply")
	}
	if session.Revoke != nil {
		c.call("revoke", session.Revoke.Operation, session.Revoke.Request, "id")
		c.must(session.Mint != nil && session.Mint.ID != nil, "revoke needs mint.id: the jq for the new key's id in the reply")
	}
}

// schemaFile compiles a schema that is a file beside the profile. Any other gives nil.
func (c *checker) schemaFile(source Source) *schema.Schema {
	if source.Data == nil {
		return nil
	}
	var compiled *schema.Schema
	raw, err := openapi.ToJSON(source.Data)
	if err == nil {
		compiled, err = schema.Compile(raw)
	}
	c.must(err == nil, "the schema %s: %v", source.Ref, err)
	return compiled
}

func (c *checker) document(document Document) {
	c.about(document.At, "the document "+document.Name)
	c.record(document)
	c.schemaFile(document.Schema)
	if document.Schema.InDocument() {
		c.needsOpenAPI("its schema is "+document.Schema.Ref, "put the schema in a file")
	}
	c.pointer("body", document.Body)
	c.pointer("locked", document.Locked)
	c.must(document.Page == "" || IsPage(document.Page) && (document.PerUser() || strings.Contains(document.Page, "{id}")),
		"page must hold {id}, and start with https://, or with / for a path on the public site")
	if document.Version != ETag {
		c.pointer("version, unless it is ETag,", document.Version)
	}
	for _, field := range document.Fields {
		c.pointer("the field "+field.Name, field.Pointer)
	}
	for _, pattern := range document.HTML {
		c.pointer("an item of html", pattern)
	}
	c.patterns("design", document.Design...)
	c.patterns("defaults", document.Defaults.Names()...)
	if document.List != nil {
		c.call("list", document.List.Operation, document.List.Request)
	}
	for _, route := range document.Editor {
		if c.must(openapi.IsInline(route), "an item of editor is a method and a path, such as \"POST /api/autosave/{id}\", and not %q", route); openapi.IsInline(route) {
			c.operation("editor", route)
		}
	}
	write := document.Write
	if write == nil {
		return
	}
	c.must((write.Operations == nil) != (write.Document == nil), "write needs exactly one of operations and document: where the request holds the patch, or the whole (\"\" for the whole request body)")
	for _, place := range []*string{write.Operations, write.Document} {
		if place != nil {
			c.pointer("write's place for the change", *place)
		}
	}
	if write.Version != IfMatch {
		c.pointer("write.version, unless it is If-Match,", write.Version)
	}
	c.must(write.Version == "" || document.Version != "", "write.version needs version: where a read gives it")
	c.must(write.Conflict == 0 || write.Conflict >= 400 && write.Conflict <= 599, "write.conflict is a status from 400 to 599")
	for to, from := range write.Keep {
		c.pointer("write.keep", to)
		c.pointer("write.keep", from)
	}
}
