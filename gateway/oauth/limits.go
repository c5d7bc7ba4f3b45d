package oauth

import "time"

const (
	defaultAccessLife = time.Hour
	defaultGrantLife  = 30 * 24 * time.Hour
	// idleLife ends a connection that is never refreshed.
	idleLife           = 90 * 24 * time.Hour
	codeLife           = 2 * time.Minute
	browserSessionLife = time.Hour
	formLife           = time.Hour
	// noticeLife is how long the outcome of a change waits for the account page to show it.
	noticeLife = time.Minute
	// replayGrace is how long a spent refresh token gets the same answer again,
	// even if its successor has been used. A client's processes share its tokens,
	// and may refresh minutes apart.
	replayGrace = 15 * time.Minute
	// useInterval is how often the time of a connection's last use is stored.
	useInterval = time.Minute
	// remoteTimeout bounds a call to another server while a client waits: Claude
	// allows an OAuth request ten seconds.
	remoteTimeout = 5 * time.Second

	// For each user, and separately: grants, and keys.
	maxGrants = 100
	// For each grant: connections, and separately codes not yet redeemed.
	maxConnections = 20
	// For each connection: access tokens, and separately refresh tokens.
	maxTokens = 8

	maxBody  = 64 << 10
	maxQuery = 8 << 10
	// maxPageQuery leaves room for what pages add to a client's query.
	maxPageQuery = 2 * maxQuery
	maxScope     = 1 << 10
	// maxRedirects bounds the total length of a registration's redirect URIs.
	maxRedirects = 1 << 10
	maxName      = 64
	maxUsername  = 320
	maxPassword  = 1 << 10
	// minOperatorPassword is in characters.
	minOperatorPassword = 12

	maxCachedCallers   = 4096
	maxCachedDocuments = 256

	// For each IP address, which a campus or all of a hosted client's users may share.
	// A sign-in takes about six pages, and none of these costs storage.
	pagesPerMinute         = 4000
	signInsPerMinute       = 600
	registrationsPerMinute = 600
	// Wrong passwords in guessWindow. One address cannot use up an account's limit.
	guessWindow                 = 5 * time.Minute
	guessesPerAccountAndAddress = 10
	guessesPerAccount           = 20
	guessesPerAddress           = 100
	// For each user: approvals and changes on the account page.
	changesPerMinute = 120
	// For each connection.
	refreshesPerMinute = 60
)
