//go:build matrix

package coding

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/gofrs/flock"

	"kept/host/testbed"
)

// serveAnotherVersion stands in for a later release, which has the data directory and no route for this release's hooks.
func serveAnotherVersion(t *testing.T, d *testbed.Daemon) (stop func()) {
	t.Helper()
	server := httptest.NewServer(http.NotFoundHandler())
	claim := flock.New(d.Dir, flock.SetFlag(os.O_RDONLY))
	testbed.Check(t, claim.Lock())
	address := filepath.Join(d.Dir, "ledgerd.json")
	Put(t, address, fmt.Sprintf(`{"url": %q, "pid": %d, "version": "99.0.0"}`, server.URL, os.Getpid()))
	stop = func() {
		server.Close()
		_, _ = os.Remove(address), claim.Close() // it may be called twice
	}
	t.Cleanup(stop)
	return stop
}
