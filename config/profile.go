// Package config is the profile format: one YAML file that maps one REST API
// to one MCP surface. It loads, extends and checks profiles, and holds the
// built-in ones.
//
// Wherever a profile names an operation it gives an OpenAPI operation id, or
// writes it inline as "GET /resumes/{id}".
package config

import "github.com/resumegate/resumegate/config/expr"

// Profile is a loaded profile, with what it extends merged in.
type Profile struct {
	// Extends names a built-in profile, or a file beside this one.
	Extends string `yaml:"extends"`
	// Name is the server's name toward MCP clients.
	Name string `yaml:"name"`
	// Title is the product's name as people know it.
	Title string `yaml:"title"`
	// Instructions are sent to every model that connects.
	Instructions string `yaml:"instructions"`
	// OpenAPI is a file beside the profile or, failing that, a path on the upstream.
	OpenAPI Source `yaml:"openapi"`

	Keys      Keys            `yaml:"keys"`
	Login     *Login          `yaml:"login"`
	Session   *Session        `yaml:"session"`
	Scopes    Named[Scope]    `yaml:"scopes"`
	Errors    []ErrorRule     `yaml:"errors"`
	Limits    Limits          `yaml:"limits"`
	Documents Named[Document] `yaml:"documents"`
	Tools     Named[Tool]     `yaml:"tools"`
	Prompts   Named[Prompt]   `yaml:"prompts"`
	Resources Named[Resource] `yaml:"resources"`

	// WebhookHeaders is the prefix of the headers that sign a webhook.
	WebhookHeaders string `yaml:"webhook_headers"`

	// withoutOpenAPI are the mistakes that the profile has if the Caddyfile
	// names no OpenAPI document either.
	withoutOpenAPI []error
}

// Keys says how the product's API keys are verified and sent.
type Keys struct {
	Placed `yaml:"-"`
	// Check is a cheap GET that answers 2xx only to a live key.
	Check string `yaml:"check"`
	// Identify is a GET that names a key's owner.
	Identify string `yaml:"identify"`
	// Subject takes the owner's id from Identify's reply; null means no owner.
	Subject *expr.Expr `yaml:"subject"`
	// Name takes the owner's display name from the same reply.
	Name *expr.Expr `yaml:"name"`
	// Header is where the upstream wants the key.
	Header string `yaml:"header"`
	// Scheme is the word before the key there. In Authorization it defaults to Bearer.
	Scheme string `yaml:"scheme"`
	// Prefix is the text that every key of the product starts with.
	Prefix string `yaml:"prefix"`
	// JWT says that the keys are JWTs, which are otherwise never shown to the upstream.
	JWT bool `yaml:"jwt"`
	// Page is where users make keys: a URL, or a path on the public site.
	Page string `yaml:"page"`
}

// Verifiable reports whether there is a call that shows a key to be live.
func (k Keys) Verifiable() bool { return k.Check != "" || k.Identify != "" }

// Session says how the product's own login is used for signing in.
type Session struct {
	Placed `yaml:"-"`
	// Identify is a GET that, given the browser's cookies, names the user.
	Identify string `yaml:"identify"`
	// Subject takes the user's id from the reply; null means not signed in.
	Subject *expr.Expr `yaml:"subject"`
	// Name takes the user's display name from the same reply.
	Name *expr.Expr `yaml:"name"`
	// Login is the product's login page. {return} stands for the path to come back to.
	Login string `yaml:"login"`
	// Mint makes an API key for a new grant, with the browser's cookies.
	// Its request gets {name}.
	Mint *KeyCall `yaml:"mint"`
	// Revoke deletes a minted key. Its request gets {id}.
	Revoke *KeyCall `yaml:"revoke"`
}

// KeyCall is a REST call that makes or deletes a product key.
type KeyCall struct {
	Operation string `yaml:"operation"`
	// Request builds the operation's arguments; without it they are passed as they are.
	Request *expr.Expr `yaml:"request"`
	// Key and ID take the new key and its id from the reply.
	Key *expr.Expr `yaml:"key"`
	ID  *expr.Expr `yaml:"id"`
}

// ErrorRule words an upstream refusal. The first rule that matches wins.
type ErrorRule struct {
	Placed `yaml:"-"`
	// When gets {status, headers, body, path}, with header names in lower case.
	// path is the request's, and is empty for a 2xx.
	When *expr.Expr `yaml:"when"`
	// OnSuccess tries the rule on 2xx replies too, and makes one that matches a failure.
	OnSuccess bool `yaml:"on_success"`
	// Say is what the model is told.
	Say string `yaml:"say"`
	// Message takes the product's own message from the same input, where it has an unusual place.
	Message *expr.Expr `yaml:"message"`
	// Status is what the refusal really is, where the product uses another.
	Status int `yaml:"status"`
	// Wait gives the seconds until a retry can work, from the same input.
	Wait *expr.Expr `yaml:"wait"`
}

// Limits narrows the gateway's own limits to a product's published ones.
type Limits struct {
	Placed `yaml:"-"`
	// Calls is how many calls a minute each credential may make.
	Calls int `yaml:"calls"`
	// Arguments and Result are sizes in bytes.
	Arguments int `yaml:"arguments"`
	Result    int `yaml:"result"`
}
