package fleet

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kept/host/testbed"
)

// startTLS starts a daemon that serves HTTPS with a certificate for 127.0.0.1, and returns that one's file.
func startTLS(t *testing.T, settings string) (d *testbed.Daemon, cert string) {
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	testbed.Check(t, err)
	d = testbed.NewDaemon(t, "tls_cert = 'cert.pem'\ntls_key = 'key.pem'\n"+settings)
	for name, block := range map[string]*pem.Block{"cert.pem": {Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}, "key.pem": {Type: "PRIVATE KEY", Bytes: key}} {
		testbed.Check(t, os.WriteFile(filepath.Join(d.Dir, name), pem.EncodeToMemory(block), 0o600))
	}
	d.Run(t, "start")
	d.URL = "https://" + d.Addr
	return d, filepath.Join(d.Dir, "cert.pem")
}

func TestTLS(t *testing.T) {
	d, cert := startTLS(t, "")
	elsewhere, token := testbed.NewDaemon(t, ""), d.OperatorToken(t)
	elsewhere.Run(t, "--url", d.URL, "--token", token, "--ca", cert, "ask", "main", "water the plants")
	equal(t, "commitments", len(d.Commitments(t)), 1)

	verify := elsewhere.Command(t, "verify")
	verify.Env = append(os.Environ(), "KEPT_URL="+d.URL+"/", "KEPT_TOKEN="+token, "KEPT_CA="+cert)
	equal(t, "verified through the environment", strings.HasPrefix(testbed.Output(t, verify), "Verified"), true)

	fails(t, elsewhere.Command(t, "--url", d.URL, "--token", token, "status"), "certificate")
	fails(t, elsewhere.Command(t, "--url", "http://"+d.Addr, "--token", token, "status"), "400")
	fails(t, elsewhere.Command(t, "--url", d.URL, "--ca", cert, "status"), "--token")
	fails(t, elsewhere.Command(t, "--url", d.URL, "--ca", cert, "--token", d.AgentToken(t), "status"), "only the operator's token")
	fails(t, elsewhere.Command(t, "serve", "--tls-cert", cert), "needs both")
	fails(t, elsewhere.Command(t, "serve", "--tls-cert", cert, "--tls-key", cert), "not a certificate and its key")
}

// verify reads the settings as serve does and opens no port, so nothing here listens beyond loopback.
func TestPlainHTTPBeyondLoopbackIsAskedFor(t *testing.T) {
	d := testbed.StartDaemon(t)
	d.Stop(t)
	settle := func(listen, more string) {
		testbed.Check(t, os.WriteFile(filepath.Join(d.Dir, "ledgerd.toml"), fmt.Appendf(nil, "listen = %q\n%s", listen, more), 0o600))
	}
	for _, listen := range []string{":7733", "0.0.0.0:7733", "[::]:7733", "kept.example:7733"} {
		settle(listen, "")
		fails(t, d.Command(t, "verify"), "--plain-http")
		for _, consent := range []string{"plain_http = true", "tls_cert = 'cert.pem'\ntls_key = 'key.pem'"} {
			settle(listen, consent)
			d.Run(t, "verify")
		}
	}
	for _, listen := range []string{"localhost:7733", "[::1]:7733"} {
		settle(listen, "")
		d.Run(t, "verify")
	}
}

func TestSigningKeyIsGivenAndNeverStored(t *testing.T) {
	f := newFleet(t, testbed.StartPostgres(t), 1, "")
	first, token := f.daemons[0], f.token(t, "office")
	first.Run(t, "ask", "main", "water the plants")

	joiner := testbed.NewDaemon(t, fmt.Sprintf("store = %q", f.url))
	fails(t, joiner.Command(t, "serve"), "copy signing.key from a daemon")
	fails(t, joiner.Command(t, "serve", "--key-file", filepath.Join(testbed.StartDaemon(t).Dir, "signing.key")), "not this ledger's signing key")
	equal(t, "exports", f.join(t).Run(t, "export"), first.Run(t, "export"))

	private, err := os.ReadFile(filepath.Join(first.Dir, "signing.key"))
	testbed.Check(t, err)
	var stored strings.Builder
	for table := range strings.FieldsSeq(testbed.SQL(t, f.url, "SELECT tablename FROM pg_tables WHERE schemaname = 'kept'")) {
		stored.WriteString(testbed.SQL(t, f.url, "SELECT * FROM kept."+table))
	}
	seed := strings.TrimSpace(strings.SplitN(string(private), "+", 5)[4])
	for secret, want := range map[string]bool{"water the plants": true, seed: false, token: false, first.OperatorToken(t): false} {
		equal(t, secret+" is in the database", strings.Contains(stored.String(), secret), want)
	}
}
