package oauth

import (
	"fmt"
	"net/http"
	"testing"
)

func TestManyUsersSignInFromOneAddressInAMinute(t *testing.T) {
	s := newSite(t)
	for i := range 300 {
		a := s.app("App", hosted)
		key := fmt.Sprint("pk_user_", i)
		s.product.set(func() { s.product.keys[key] = productKey{user: fmt.Sprint("user", i)} })
		consent := s.browser().get(a.authorizeURL()).press("Continue", "key", key).want(http.StatusOK)
		a.redeem(consent.press("Allow").callback().Get("code")).want(http.StatusOK)
	}
}
