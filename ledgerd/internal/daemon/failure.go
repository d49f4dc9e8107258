package daemon

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"

	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/watch/receiver"
	"kept/ledgerd/internal/wording"
)

const (
	// receiversFile holds the alert URLs that were last in force, for a start whose settings cannot be read.
	receiversFile = "receivers"
	// failureFile lists the receivers that were told, so that a supervisor that tries again and again tells each once.
	failureFile = "start-failed"
)

// TellOfFailure tells a person that the daemon cannot start, and so nothing is watched. The settings may be nil, or
// read only in part. It says nothing while another daemon has the directory.
func TellOfFailure(ctx context.Context, dir datadir.Dir, settings *config.Config, cause error) {
	if dir.Claimed() {
		return
	}
	known, _ := dir.Read(receiversFile) // before the first start there is none
	urls := strings.Split(known, "\n")
	if settings != nil {
		urls = append(urls, settings.Alerts...)
	}
	tell(ctx, dir, slices.DeleteFunc(urls, func(url string) bool { return receiver.Check(url) != nil }), cause)
}

func tell(ctx context.Context, dir datadir.Dir, urls []string, cause error) {
	if errors.Is(ctx.Err(), context.Canceled) { // it was stopped
		return
	}
	title, body, _ := strings.Cut(wording.Receiver.Write(wording.CannotStart(cause)), "\n")
	message := receiver.Message{Title: title, Body: body}
	before, _ := dir.Read(failureFile) // as a rule there is none
	receivers := receiver.All(urls, nil)
	told := make([]string, len(receivers))
	var senders sync.WaitGroup
	for i, r := range receivers {
		senders.Go(func() {
			// If the file is empty, the disk was too full to list who was told. Nobody is told again.
			if strings.Contains(before, r.Key) || before == "" && dir.Has(failureFile) {
				return
			}
			if failure := r.Send(ctx, message); failure == nil || failure.InDoubt {
				told[i] = r.Key + "\n"
			}
		})
	}
	senders.Wait()
	if news := strings.Join(told, ""); news != "" {
		_ = os.WriteFile(dir.Path(failureFile), []byte(news+before), 0o600) // at worst the news is sent again
	}
}

// noteStart ends a run of failures.
func noteStart(o Options) {
	_ = os.Remove(o.Dir.Path(failureFile)) // as a rule there is none
	noteSettings(o, o.Config)
}
