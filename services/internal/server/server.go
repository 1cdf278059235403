// Package server puts the service together: the store, the queue and the API, on one port.
package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"larmor/services/internal/api"
	"larmor/services/internal/auth"
	"larmor/services/internal/executor"
	"larmor/services/internal/queue"
	"larmor/services/internal/solver"
	"larmor/services/internal/store"
)

// shutdownGrace is how long calls that are under way have to finish.
const shutdownGrace = 10 * time.Second

// Config describes a service.
type Config struct {
	// Data is the absolute path of the folder for the database and, under runs/, the run directories.
	Data     string
	Listener Listener
	Solver   solver.Program
	Executor executor.Executor
	Policy   queue.Policy
	// MaxStreams is the most watches, logs and downloads that may be open at once.
	MaxStreams int
	GrafanaURL string
	Log        *slog.Logger
}

// DefaultMaxStreams is Config.MaxStreams for a service with no configuration.
const DefaultMaxStreams = 1000

// ErrDataInUse is the error for a data folder that another service has.
var ErrDataInUse = errors.New("another `larmor serve` is using this data folder")

// Run serves until ctx ends, and then shuts down, leaving the jobs running. It calls ready with the
// service's URL once that answers.
func Run(ctx context.Context, config Config, ready func(url string)) (err error) {
	if err := os.MkdirAll(config.Data, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(config.Data, "service.lock"))
	if isOurs, err := lock.TryLock(); err != nil {
		return err
	} else if !isOurs {
		return fmt.Errorf("%w: %s", ErrDataInUse, config.Data)
	}
	defer lock.Close()

	// Listening comes first, so that a service that cannot listen starts no job.
	listener, url, err := config.Listener.listen(ctx)
	if err != nil {
		return err
	}
	defer listener.Close()
	schema, err := config.Solver.Schema(ctx)
	if err != nil {
		return err
	}
	if err := keepPrivate(config); err != nil {
		return err
	}
	jobs, err := store.Open(ctx, config.Data)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, jobs.Close()) }()
	running, err := queue.Open(ctx, queue.Options{
		Store: jobs, Executor: config.Executor, Solver: config.Solver,
		Runs: config.runs(), Policy: config.Policy, Log: config.Log,
	})
	if err != nil {
		return err
	}
	defer running.Close()

	gate := auth.Gate{Tokens: jobs, IsPersonal: !config.Listener.needsTokens(), HasTLS: config.Listener.hasTLS(), Log: config.Log}
	if !gate.IsPersonal {
		if tokens, err := jobs.Tokens(ctx); err == nil && len(tokens) == 0 {
			config.Log.Warn("nobody can sign in yet: run `larmor token create USER` on this data folder")
		}
	}
	closing, closeStreams := context.WithCancelCause(context.WithoutCancel(ctx))
	defer closeStreams(nil)
	routes := routes{config: config, queue: running, gate: gate, schema: schema, closing: closing}
	config.Log.Info("serving", "url", url, "data", config.Data, "executor", running.Capacity().Name, "authentication", !gate.IsPersonal)
	ready(url)
	return serve(ctx, config, listener, routes.handler(), func() { closeStreams(api.ErrShutdown) })
}

func serve(ctx context.Context, config Config, listener net.Listener, handler http.Handler, closeStreams func()) error {
	server := &http.Server{
		Handler:           handler,
		ConnContext:       auth.WithConnection,
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(config.Log.Handler(), slog.LevelDebug),
		Protocols:         new(http.Protocols),
		// Pings free the streams of a client that has vanished. A client that shares one connection
		// among many streams should meet MaxStreams, which explains itself, rather than wait.
		HTTP2: &http.HTTP2Config{SendPingTimeout: time.Minute, MaxConcurrentStreams: config.MaxStreams + 100},
	}
	server.Protocols.SetHTTP1(true)
	server.Protocols.SetHTTP2(true)
	server.Protocols.SetUnencryptedHTTP2(true)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	config.Log.Info("shutting down; jobs keep running")
	closeStreams()
	patience, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if server.Shutdown(patience) != nil {
		return server.Close()
	}
	return nil
}
