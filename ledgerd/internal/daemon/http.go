package daemon

import (
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/serve/api"
)

// How long a client may take over a request's header and over all of it, and stay idle between two.
const (
	headerTimeout = 5 * time.Second
	readTimeout   = 15 * time.Second
	idleTimeout   = time.Minute
	// stopTimeout is how long answers in flight have to leave.
	stopTimeout = 3 * time.Second
)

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

func serveHTTP(ctx context.Context, listener net.Listener, handler http.Handler, room int, log *slog.Logger) error {
	server := &http.Server{
		Handler: handler, BaseContext: func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, WriteTimeout: api.WriteTimeout, IdleTimeout: idleTimeout,
		MaxHeaderBytes: 32 << 10, ConnState: newConnections(room).changed, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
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
