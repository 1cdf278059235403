package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"connectrpc.com/connect"
)

var refusals = connect.NewErrorWriter()

func refuse(w http.ResponseWriter, r *http.Request, code connect.Code, err error) {
	_ = refusals.Write(w, r, connect.NewError(code, err)) // it fails only if the client has gone
}

// sameSiteOnly keeps other sites' pages out. A page sends its own Origin, and one whose name has been
// pointed at 127.0.0.1 sends that name as Host. With tokens any Host will do, since it has none.
func sameSiteOnly(next http.Handler, checkHost bool) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		switch {
		case checkHost && !IsLoopback(strings.ToLower(r.Host)):
			refuse(w, r, connect.CodePermissionDenied, errors.New("without --auth, this service answers only as localhost or 127.0.0.1"))
		case !isOwnOrigin(r):
			refuse(w, r, connect.CodePermissionDenied, errors.New("pages of other sites may not call this service"))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func isOwnOrigin(r *http.Request) bool {
	origins := r.Header.Values("Origin")
	if len(origins) == 0 {
		return true
	}
	origin, err := url.Parse(origins[0])
	return err == nil && origin.Host != "" && strings.EqualFold(origin.Host, r.Host)
}

// quota refuses requests beyond a number at once.
type quota struct {
	places  chan struct{}
	refusal error
}

func newQuota(limit int, what string) quota {
	return quota{make(chan struct{}, limit), fmt.Errorf("the service is at its limit of %d %s: try again soon", limit, what)}
}

func (q quota) wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case q.places <- struct{}{}:
			defer func() { <-q.places }()
			next.ServeHTTP(w, r)
		default:
			refuse(w, r, connect.CodeResourceExhausted, q.refusal)
		}
	})
}

// endingWith cancels requests when closing ends, with its cause.
func endingWith(closing context.Context, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithCancelCause(r.Context())
		defer cancel(nil)
		defer context.AfterFunc(closing, func() { cancel(context.Cause(closing)) })()
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

// impatient drops a client that stalls, which would otherwise keep its place in a quota. The server's
// own timeouts cannot, because they count from the start of a stream that may last for days.
func impatient(next http.Handler, patience time.Duration) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		control := http.NewResponseController(w)
		if r.Body != http.NoBody {
			_ = control.SetReadDeadline(time.Now().Add(patience)) // both of our protocols have deadlines
			r.Body = timedBody{r.Body, control}
		}
		next.ServeHTTP(timedWriter{w, control, patience}, r)
	})
}

type timedBody struct {
	io.ReadCloser
	control *http.ResponseController
}

func (b timedBody) Read(buffer []byte) (int, error) {
	count, err := b.ReadCloser.Read(buffer)
	if errors.Is(err, io.EOF) {
		_ = b.control.SetReadDeadline(time.Time{})
	}
	return count, err
}

type timedWriter struct {
	http.ResponseWriter
	control  *http.ResponseController
	patience time.Duration
}

// deadline limits the time until the function that it returns is called. It sets the connection's own
// only when that has passed, because over HTTP/2 setting one costs more than a small write.
func (w timedWriter) deadline() func() {
	expired := make(chan struct{})
	timer := time.AfterFunc(w.patience, func() {
		_ = w.control.SetWriteDeadline(time.Unix(1, 0))
		close(expired)
	})
	return func() {
		if !timer.Stop() {
			<-expired // the controller must not be used once the handler has returned
		}
	}
}

func (w timedWriter) Write(data []byte) (int, error) {
	defer w.deadline()()
	return w.ResponseWriter.Write(data)
}

func (w timedWriter) Flush() {
	defer w.deadline()()
	_ = w.control.Flush() // the next Write reports the error
}
