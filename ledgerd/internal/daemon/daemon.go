// Package daemon puts the parts together: it opens a data directory, proves that its ledger is the one that
// was left there, and serves it until it is told to stop.
package daemon

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"golang.org/x/mod/sumdb/tlog"

	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/serve/access"
	"kept/ledgerd/internal/serve/api"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/watch/alert"
	"kept/ledgerd/internal/watch/watchdog"
)

// How long a client may take over a request's header and over all of it, and stay idle between two.
const (
	headerTimeout = 5 * time.Second
	readTimeout   = 15 * time.Second
	idleTimeout   = time.Minute
	// stopTimeout is how long answers in flight have to leave.
	stopTimeout = 3 * time.Second
)

// Options say how to run.
type Options struct {
	Dir     datadir.Dir
	Config  *config.Config
	Version string
	Log     *slog.Logger
	Now     func() time.Time
	// Managed marks a daemon that `ledgerd start` began.
	Managed bool
	// AcceptLoss goes on from a ledger that has lost its end or its key, and records that it did.
	AcceptLoss bool
}

// Serve runs until ctx ends or the operator says stop.
func Serve(ctx context.Context, o Options) error {
	release, err := o.Dir.Claim()
	if err != nil {
		return err
	}
	defer release()
	l, err := openLedger(ctx, o)
	if err != nil {
		tellOfFailure(o, err)
		return err
	}
	forgetFailure(o.Dir)
	return errors.Join(serve(ctx, o, l), l.close())
}

func serve(ctx context.Context, o Options, l *opened) error {
	listener, url, err := listen(o.Config)
	if err != nil {
		return err
	}
	defer listener.Close()
	ctx, stop := context.WithCancel(ctx)
	defer stop()

	w := writer.New(writer.Options{Store: l.store, Config: o.Config, Log: o.Log, Now: o.Now, Committed: func(head tlog.Tree) {
		if err := l.checkpoints.Keep(l.key.Sign(head)); err != nil {
			o.Log.Error("the latest checkpoint was not kept", "error", err)
		}
	}})
	guard, outbox := &access.Guard{Writer: w}, alert.New(w, l.key.Sign)
	if guard.AgentToken, err = o.Dir.Token(datadir.AgentToken); err != nil {
		return err
	}
	if guard.OperatorToken, err = o.Dir.Token(datadir.OperatorToken); err != nil {
		return err
	}
	handler, err := api.New(api.Options{
		Writer: w, Guard: guard, Outbox: outbox, Key: l.key, Dir: o.Dir, Stop: stop,
		Daemon: report.Daemon{Version: o.Version, URL: url, Store: storeName(o.Config), StartedAt: writer.Instant(o.Now()), Key: l.key.Public},
	})
	if err != nil {
		return err
	}

	var parts sync.WaitGroup
	defer parts.Wait()
	defer stop()
	parts.Go(func() { w.Run(ctx) })
	// Neither must keep a daemon on a full disk from serving reads and alerts.
	if err := errors.Join(outbox.Register(ctx), work.FinishErasing(ctx, w)); err != nil {
		o.Log.Error("the store could not be written at the start", "error", err)
	}
	parts.Go(func() { outbox.Run(ctx) })
	parts.Go(func() { (&watchdog.Watchdog{Writer: w, Notify: outbox.Notify}).Run(ctx) })

	address := datadir.Address{URL: url, PID: os.Getpid(), Version: o.Version, Managed: o.Managed, Certificate: o.Config.TLSCert}
	if err := o.Dir.Publish(address); err != nil {
		return err
	}
	o.Log.Info("serving", "url", url, "data", string(o.Dir), "version", o.Version)
	return errors.Join(serveHTTP(ctx, listener, handler, o.Log), o.Dir.Withdraw())
}

// listen also returns the URL at which this machine reaches the listener.
func listen(c *config.Config) (net.Listener, string, error) {
	var secure *tls.Config
	if c.TLSCert != "" {
		cert, err := tls.LoadX509KeyPair(c.TLSCert, c.TLSKey)
		if err != nil {
			return nil, "", fmt.Errorf("tls_cert and tls_key are not a certificate and its key in PEM: %w", err)
		}
		secure = &tls.Config{Certificates: []tls.Certificate{cert}, MinVersion: tls.VersionTLS12}
	}
	listener, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return nil, "", fmt.Errorf("%w; end what is using that address, or choose another with listen in ledgerd.toml", err)
	}
	addr := *listener.Addr().(*net.TCPAddr)
	if addr.IP.IsUnspecified() {
		addr.IP = net.IPv4(127, 0, 0, 1)
	}
	if secure != nil {
		return tls.NewListener(listener, secure), "https://" + addr.String(), nil
	}
	return listener, "http://" + addr.String(), nil
}

func serveHTTP(ctx context.Context, listener net.Listener, handler http.Handler, log *slog.Logger) error {
	server := &http.Server{
		Handler: handler, BaseContext: func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, WriteTimeout: api.WriteTimeout, IdleTimeout: idleTimeout,
		MaxHeaderBytes: 32 << 10, ConnState: newConnections().changed, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	ending, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
	defer cancel()
	if server.Shutdown(ending) != nil {
		return server.Close()
	}
	return nil
}
