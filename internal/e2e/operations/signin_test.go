package operations

import (
	"net/http"
	"testing"

	"github.com/resumegate/resumegate/internal/rig"
	"github.com/resumegate/resumegate/internal/sample/sampletest"
)

// visitor is a user and their assistant. Each request goes to the next of its nodes.
type visitor struct {
	*rig.Visitor
	*rig.Assistant
	nodes []*node
}

// signIn registers an assistant, and has the first user paste their key and allow it.
func signIn(t *testing.T, nodes ...*node) *visitor {
	t.Helper()
	v, turn := &visitor{Visitor: nodes[0].product.VisitByKey(0), nodes: nodes}, 0
	v.Route = func(address string) string {
		turn++
		return v.nodes[turn%len(v.nodes)].local(address)
	}
	v.Assistant = v.Register(publicURL, "Test Assistant").SignIn("", "resumes:read", "resumes:write")
	return v
}

func TestSigningInWorksWithKeysTurnedOff(t *testing.T) {
	t.Parallel()
	product := sampletest.Start(t)
	n := startNode(t, product, "api_keys off")
	n.as(0).Try("list_resumes", `{}`).Want(t, http.StatusUnauthorized)
	user := signIn(t, n)
	n.with(user.Access).Call("list_resumes", `{}`)
	rig.Do(t, "GET", n.link(user.Access), "").Want(t, http.StatusOK)
}
