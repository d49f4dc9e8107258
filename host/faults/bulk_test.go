package faults

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"kept/host/testbed"
)

func TestEraseBesideASlowExportStopsNothing(t *testing.T) {
	t.Parallel()
	ntfy := testbed.StartNtfy(t)
	d := testbed.NewDaemon(t, alertTo(ntfy)+"grace = '0s'\nwakes_per_day = 0")
	d.Start(t)
	fill(t, d, 12<<20)
	secret := words(dice(t), 24)
	id, err := operator(t, d).commit("ann", secret, "1d")
	testbed.Check(t, err)

	finish := d.StalledExport(t)
	erase := testbed.Start(t, d.Command(t, "erase", "--yes", id))
	testbed.Wait(t, "the texts to be deleted", func() bool { return strings.Contains(d.Run(t, "show", id), "[erased]") })
	d.Run(t, "ask", "main", "water the plants", "--due", "in 3 seconds")
	ntfy.WaitMessage(t, "water the plants")
	if erase.Exited() {
		t.Fatalf("erase did not wait for the export: %s", erase.Output())
	}
	finish() // which fails if the daemon had to give up on it first
	testbed.Wait(t, "erase to end", erase.Exited)
	if files := holding(t, d.Dir, secret); files != nil || !strings.Contains(erase.Output(), "Erased") {
		t.Errorf("erase said %q, and the text is in %v", erase.Output(), files)
	}
}

func TestTextThatNoCommitmentHoldsIsErased(t *testing.T) {
	t.Parallel()
	d, dice := testbed.StartDaemon(t), dice(t)
	deliver := func(text string) string {
		body := fmt.Sprintf(`{"agentId": "main", "output": %q}`, text)
		_, answer := testbed.Do(t, d.Request(t, d.AgentToken(t), http.MethodPost, "/openclaw/delivery/channel/work/main", body))
		var delivered struct{ LedgerSeq int }
		if json.Unmarshal([]byte(answer), &delivered) != nil || delivered.LedgerSeq == 0 {
			t.Fatal(answer)
		}
		return fmt.Sprint(delivered.LedgerSeq)
	}
	secret, spared := words(dice, 24), words(dice, 24)
	seq := deliver(secret)
	deliver(spared)
	d.Run(t, "erase", "--yes", "--entry", seq)
	if files := holding(t, d.Dir, secret); files != nil || holding(t, d.Dir, spared) == nil {
		t.Errorf("the text is in %v, or the other is gone", files)
	}
	needWords(t, d.Run(t, "verify"), "Verified", "1 text")
	needWords(t, fails(t, 1, d.Command(t, "erase", "--yes", "--entry", "99")), "there is no entry 99")
}
