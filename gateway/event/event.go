// Package event records what each caller did, serves that record as a feed,
// and delivers it to signed webhooks.
package event

import "time"

// Event is one thing that happened. It holds ids, names, statuses and times,
// never a document's text.
type Event struct {
	// ID is unique, and the same in the feed and in every delivery.
	ID   string    `json:"id"`
	Type string    `json:"type"`
	Time time.Time `json:"time"`
	// User is the stable id of the user on whose behalf it happened.
	User string `json:"user"`
	// Credential is the non-secret id of the key or grant that was used.
	Credential string `json:"credential,omitempty"`
	Client     string `json:"client,omitempty"`
	Tool       string `json:"tool,omitempty"`
	DocumentID string `json:"document_id,omitempty"`
	// Version is the document's version after the write.
	Version   string `json:"version,omitempty"`
	Status    string `json:"status,omitempty"`
	RequestID string `json:"request_id,omitempty"`
}

// Type is a kind of event that a gateway publishes.
type Type struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Scope is what a caller must hold to see events of this type.
	Scope string `json:"scope,omitempty"`
}
