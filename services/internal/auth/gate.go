package auth

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"connectrpc.com/connect"

	v1 "larmor/services/gen/larmor/v1"
	"larmor/services/internal/store"
)

const (
	cookieName     = "larmor_token"
	cookieLifetime = 30 * 24 * time.Hour
	// recheckPeriod is how long a stream can outlive its revoked token.
	recheckPeriod = time.Minute
)

// Gate authenticates requests.
type Gate struct {
	Tokens *store.Store
	// IsPersonal makes the account that runs the service an administrator who needs no token. Other
	// accounts are then refused even what Identify would let through, unless they have one.
	IsPersonal bool
	// HasTLS keeps browsers from sending the cookie without it.
	HasTLS bool
	Log    *slog.Logger
}

// Identify passes a request on, with its user in the context if it has one.
func (g Gate) Identify(next http.Handler) http.Handler { return g.wrap(next, g.IsPersonal) }

// Require passes on only the requests that have a user.
func (g Gate) Require(next http.Handler) http.Handler { return g.wrap(next, true) }

func (g Gate) wrap(next http.Handler, isRequired bool) http.Handler {
	refusals := connect.NewErrorWriter()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var stranger error
		if g.IsPersonal {
			if stranger = checkOwnAccount(r.Context()); stranger == nil {
				next.ServeHTTP(w, r.WithContext(WithUser(r.Context(), &v1.User{Role: v1.Role_ROLE_ADMINISTRATOR})))
				return
			}
		}
		secret := secretOf(r)
		if stranger != nil && secret == "" {
			_ = refusals.Write(w, r, connect.NewError(connect.CodePermissionDenied, fmt.Errorf(
				"this service answers only the account that started it, and %w. Any other needs a token, which that account makes with `larmor token create`", stranger)))
			return
		}
		user, err := Verify(r.Context(), g.Tokens, secret)
		switch {
		case err == nil:
			ctx, cancel := context.WithCancel(WithUser(r.Context(), user))
			defer cancel()
			go g.cancelIfRevoked(ctx, cancel, secret)
			next.ServeHTTP(w, r.WithContext(ctx))
		case !errors.Is(err, ErrBadToken):
			g.Log.Error("cannot verify a token", "error", err)
			_ = refusals.Write(w, r, connect.NewError(connect.CodeUnavailable, errors.New("tokens cannot be verified now")))
		case !isRequired:
			next.ServeHTTP(w, r)
		default:
			if secret == "" {
				err = errors.New("this service needs a token, which its administrator makes with `larmor token create`")
			}
			w.Header().Set("WWW-Authenticate", "Bearer")
			_ = refusals.Write(w, r, connect.NewError(connect.CodeUnauthenticated, err))
		}
	})
}

func (g Gate) cancelIfRevoked(ctx context.Context, cancel func(), secret string) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(recheckPeriod):
			if _, err := Verify(ctx, g.Tokens, secret); errors.Is(err, ErrBadToken) {
				cancel()
			}
		}
	}
}

func secretOf(r *http.Request) string {
	if scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return secret
	}
	if cookie, err := r.Cookie(cookieName); err == nil {
		return cookie.Value
	}
	return ""
}

// Cookie returns the cookie that signs a browser in, or out if secret is empty.
func (g Gate) Cookie(secret string) *http.Cookie {
	cookie := &http.Cookie{
		Name: cookieName, Value: strings.TrimSpace(secret), Path: "/", MaxAge: int(cookieLifetime.Seconds()),
		HttpOnly: true, Secure: g.HasTLS, SameSite: http.SameSiteStrictMode,
	}
	if secret == "" {
		cookie.MaxAge = -1
	}
	return cookie
}
