package daemon

import (
	"os"
	"sync"

	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/watch/alert"
)

// failureFile keeps a supervisor that tries again and again from sending the same news each time.
const failureFile = "start-failed"

// tellOfFailure tells a person, once, that the ledger does not open and so nothing is watched.
func tellOfFailure(o Options, cause error) {
	if o.Dir.Has(failureFile) {
		return
	}
	text := "Kept cannot start, so no deadline is being watched: " + display.Cut(display.Line(cause.Error()), 600)
	var senders sync.WaitGroup
	for _, url := range o.Config.Alerts {
		senders.Go(func() {
			if alert.Send(url, text) == nil {
				_ = os.WriteFile(o.Dir.Path(failureFile), nil, 0o600) // at worst the news is sent again
			}
		})
	}
	senders.Wait()
}

func forgetFailure(dir datadir.Dir) {
	_ = os.Remove(dir.Path(failureFile)) // as a rule there is none
}
