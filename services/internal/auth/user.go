package auth

import (
	"context"
	"fmt"

	v1 "larmor/services/gen/larmor/v1"
)

type userKey struct{}

// WithUser returns a context whose caller is user.
func WithUser(ctx context.Context, user *v1.User) context.Context {
	return context.WithValue(ctx, userKey{}, user)
}

// UserOf returns the caller, or nil if they have not shown a valid token.
func UserOf(ctx context.Context) *v1.User {
	user, _ := ctx.Value(userKey{}).(*v1.User)
	return user
}

// DeniedError says why a user may not do something.
type DeniedError struct{ reason string }

func (e *DeniedError) Error() string { return e.reason }

// CheckOwner returns a DeniedError unless the caller may submit and change the jobs of owner.
func CheckOwner(ctx context.Context, owner string) error {
	switch user := UserOf(ctx); {
	case user.GetRole() == v1.Role_ROLE_ADMINISTRATOR:
		return nil
	case user.GetRole() != v1.Role_ROLE_USER:
		return &DeniedError{"this token can only read"}
	case user.GetUsername() != owner:
		return &DeniedError{fmt.Sprintf("this is not %s's, and only its owner or an administrator may change it", user.GetUsername())}
	default:
		return nil
	}
}
