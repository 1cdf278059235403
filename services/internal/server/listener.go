package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"sync"
	"syscall"
	"time"
)

// Listener says where and how the service listens.
type Listener struct {
	// Address is HOST:PORT. Port 0 takes a free one.
	Address string
	// CertificateFile and KeyFile, in PEM, turn TLS on.
	CertificateFile, KeyFile string
	// RequireTokens asks for a token even on loopback, and of the service's own account too.
	RequireTokens bool
}

// Check returns an error if the settings are unsafe or incomplete.
func (l Listener) Check() error {
	if _, _, err := net.SplitHostPort(l.Address); err != nil {
		return fmt.Errorf("--listen takes HOST:PORT, such as 127.0.0.1:8080: %w", err)
	}
	if (l.CertificateFile == "") != (l.KeyFile == "") {
		return errors.New("--tls-cert and --tls-key go together")
	}
	if !l.isLoopback() && !l.hasTLS() {
		return fmt.Errorf("other machines can reach %s, so it needs tokens and TLS: give --tls-cert and --tls-key", l.Address)
	}
	return nil
}

func (l Listener) hasTLS() bool { return l.CertificateFile != "" }

func (l Listener) needsTokens() bool { return l.RequireTokens || !l.isLoopback() }

func (l Listener) isLoopback() bool { return IsLoopback(l.Address) }

// IsLoopback reports whether HOST or HOST:PORT can only mean this machine. No name is looked up.
func IsLoopback(address string) bool {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		host, _, _ = net.SplitHostPort(address + ":0")
	}
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}

func (l Listener) listen(ctx context.Context) (listener net.Listener, url string, err error) {
	if err := l.Check(); err != nil {
		return nil, "", err
	}
	certificate := &renewedCertificate{files: l}
	if l.hasTLS() {
		if _, err := certificate.get(nil); err != nil {
			return nil, "", fmt.Errorf("reading the TLS certificate and key: %w", err)
		}
	}
	if listener, err = new(net.ListenConfig).Listen(ctx, "tcp", l.Address); errors.Is(err, syscall.EADDRINUSE) {
		return nil, "", fmt.Errorf("%w: choose another port with --listen, and give clients its URL in $LARMOR_SERVER", err)
	} else if err != nil {
		return nil, "", err
	}
	bound := listener.Addr().String()
	if l.isLoopback() && !IsLoopback(bound) {
		return nil, "", errors.Join(fmt.Errorf("%s is %s here, which is not loopback", l.Address, bound), listener.Close())
	}
	if !l.hasTLS() {
		return listener, "http://" + bound, nil
	}
	config := &tls.Config{GetCertificate: certificate.get, MinVersion: tls.VersionTLS12, NextProtos: []string{"h2", "http/1.1"}}
	return tls.NewListener(listener, config), "https://" + bound, nil
}

// renewedCertificate reads its files again now and then, so that a renewal needs no restart.
type renewedCertificate struct {
	files  Listener
	mutex  sync.Mutex
	loaded *tls.Certificate
	read   time.Time
}

func (c *renewedCertificate) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if time.Since(c.read) > time.Minute {
		c.read = time.Now()
		// While the two files are being replaced, the old pair still serves.
		if pair, err := tls.LoadX509KeyPair(c.files.CertificateFile, c.files.KeyFile); err == nil {
			c.loaded = &pair
		} else if c.loaded == nil {
			return nil, err
		}
	}
	return c.loaded, nil
}
