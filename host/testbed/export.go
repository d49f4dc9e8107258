package testbed

import (
	"io"
	"net/http"
)

// StalledExport begins an export, and reads no more of it until finish is called, which returns all of it. The ledger
// must be larger than a connection's buffers, which hold some megabytes.
func (d *Daemon) StalledExport(t T) (finish func() []byte) {
	t.Helper()
	response, err := http.DefaultClient.Do(d.Request(t, d.OperatorToken(t), http.MethodGet, "/v1/export", ""))
	Check(t, err)
	t.Cleanup(func() { _ = response.Body.Close() })
	if response.StatusCode != http.StatusOK {
		t.Fatalf("the export was answered with %s", response.Status)
	}
	return func() []byte {
		export, err := io.ReadAll(response.Body)
		Check(t, err)
		return export
	}
}
