package oauth

import "time"

const (
	defaultAccessLife = time.Hour
	defaultGrantLife  = 30 * 24 * time.Hour
	// idleLife ends a connection that is never refreshed.
	idleLife    = 90 * 24 * time.Hour
	codeLife    = 2 * time.Minute
	browserLife = time.Hour
	formLife    = time.Hour
	// replayGrace is how long a refresh token gets its answer again even if its
	// successor has been used. Parallel processes share tokens, minutes apart.
	replayGrace = 15 * time.Minute
	// useInterval is how often a last use is written down.
	useInterval = time.Minute
	// remoteTimeout bounds a call to someone else while a client waits: Claude
	// allows an OAuth request ten seconds.
	remoteTimeout = 5 * time.Second

	// For each user, and separately: grants, and keys.
	maxHeld = 100
	// For each grant: connections, and separately codes not yet redeemed.
	maxConnections = 20
	// For each connection: access tokens, and separately refresh tokens.
	maxTokens = 8

	maxBody  = 64 << 10
	maxQuery = 8 << 10
	maxScope = 1 << 10
	// maxRedirects bounds the total length of a registration's redirect URIs.
	maxRedirects = 1 << 10
	maxName      = 64

	// For each address. Only registrations come from hosted clients' shared
	// addresses, and they cost no storage.
	pagesPerMinute         = 600
	signInsPerMinute       = 120
	registrationsPerMinute = 120
	// For each user: approvals and changes on the account page.
	changesPerMinute = 120
	// For each connection.
	refreshesPerMinute = 60
)
