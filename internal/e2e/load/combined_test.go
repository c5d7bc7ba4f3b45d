//go:build linux

package load

import (
	"net/http"
	"testing"

	"github.com/resumegate/resumegate/gateway/photo/phototest"
	"github.com/resumegate/resumegate/internal/rig"
)

// The first render and the turning of a photo each take much memory for a moment.
// Of the other loads, unread replies keep the most in memory meanwhile.
func TestMemoryPeaksFitBesideAnotherLoad(t *testing.T) {
	t.Parallel()
	const users = 300
	n := startNode(t)
	owner := rig.Client{T: t, URL: n.Origin + "/mcp", Bearer: n.product.Users[0].Key}
	link := owner.Call("upload_resume_photo", `{"id":%q}`, n.product.FirstResume()).Get("url").Str
	form, label := phototest.Form(phototest.Progressive(2900, 2900, 1))
	together(users, func(user int) { n.as(user).RPC("ping", `{}`).Want(t, http.StatusOK) })

	defer unreadReplies(n, users, users)()
	// Small calls make garbage all the while.
	defer n.repeat(2, 2, toolCall("get_resume", `{"id":"usual"}`))()
	n.as(secondUser).Call("view_resume", `{"id":"usual","images":true}`)
	rig.Do(t, http.MethodPost, link, form, "Content-Type", label).Want(t, http.StatusSeeOther)
	n.wantUnderCap()
}
