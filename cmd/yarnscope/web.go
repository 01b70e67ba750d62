package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/spf13/cobra"

	"yarnscope/internal/secure"
	"yarnscope/internal/web"
)

// shutdownGrace is how long requests may take to finish once serve is told to stop.
const shutdownGrace = 5 * time.Second

// webFlags are the duty of answering on --listen.
type webFlags struct {
	access                       web.Access
	tokenFile, certFile, keyFile string
}

func (f *webFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.tokenFile, "web-token-file", "", "a file that holds the token that visitors must give (default $YARNSCOPE_WEB_TOKEN)")
	flags.BoolVar(&f.access.Anyone, "web-no-auth", false, "let --listen be other than loopback with no token, so that anyone can read findings and log lines")
	flags.StringVar(&f.certFile, "web-tls-cert", "", "a PEM certificate, to serve HTTPS")
	flags.StringVar(&f.keyFile, "web-tls-key", "", "its PEM key (default: in the same file)")
}

// check reads the token and the certificate. The configuration is nil without TLS.
func (f *webFlags) check(address string) (config *tls.Config, err error) {
	if f.access.Token, err = secure.Secret(f.tokenFile, "YARNSCOPE_WEB_TOKEN"); err != nil {
		return nil, fmt.Errorf("--web-token-file: %w", err)
	}
	switch {
	case f.tokenFile != "" && f.access.Token == "":
		return nil, fmt.Errorf("--web-token-file %s is empty", f.tokenFile)
	case f.access.Anyone && f.access.Token != "":
		return nil, errors.New("--web-no-auth and a token contradict each other; give one")
	case f.certFile == "" && f.keyFile != "":
		return nil, errors.New("--web-tls-key needs --web-tls-cert")
	}
	if err := f.access.Check(address); err != nil || f.certFile == "" {
		return nil, err
	}
	pair, err := tls.LoadX509KeyPair(f.certFile, cmp.Or(f.keyFile, f.certFile))
	if err != nil {
		return nil, fmt.Errorf("--web-tls-cert: %w", err)
	}
	return &tls.Config{MinVersion: tls.VersionTLS12, Certificates: []tls.Certificate{pair}}, nil
}

func (f *webFlags) prepare(ctx context.Context, s *server) (func(context.Context) error, error) {
	if s.listen == "" {
		return func(context.Context) error { return nil }, nil
	}
	config, err := f.check(s.listen)
	if err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", s.listen)
	if err != nil {
		return nil, fmt.Errorf("--listen: %w", err)
	}
	scheme := "http://"
	if config != nil {
		listener, scheme = tls.NewListener(listener, config), "https://"
	}
	s.externalURL = cmp.Or(s.externalURL, scheme+reachable(s.listen, listener.Addr().String()))
	f.access.ExternalURL = s.externalURL
	site := web.New(s.store, s.monitor, s.zone, s.interval, time.Now)
	s.analyst.Listeners = append(s.analyst.Listeners, site.Analyzed)
	httpServer := &http.Server{
		Handler: f.access.Guard(site.Handler()), ErrorLog: slog.NewLogLogger(s.monitor.Handler(), slog.LevelWarn),
		ReadTimeout: 10 * time.Second, WriteTimeout: time.Minute, IdleTimeout: 2 * time.Minute,
	}
	s.monitor.Info("serving pages, metrics and health", "address", listener.Addr().String(), "url", s.externalURL)
	return func(ctx context.Context) error { return serveUntilDone(ctx, httpServer, listener) }, nil
}

// reachable is the address for links: the host as it was given, or this one's name if that means all interfaces.
func reachable(given, bound string) string {
	host, _, _ := net.SplitHostPort(given)
	_, port, _ := net.SplitHostPort(bound)
	if host == "" || net.ParseIP(host).IsUnspecified() {
		name, _ := os.Hostname()
		host = cmp.Or(name, "localhost")
	}
	return net.JoinHostPort(host, port)
}

func serveUntilDone(ctx context.Context, server *http.Server, listener net.Listener) error {
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return fmt.Errorf("--listen: %w", err)
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}
