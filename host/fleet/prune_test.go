package fleet

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"kept/guest/wire"
	"kept/host/testbed"
)

// history gives a daemon turns, each of which has three tool calls and uses 10 tokens.
type history struct {
	*testbed.Daemon
	t           *testing.T
	sent, turns int
}

func (h *history) add(turns int) {
	for ; turns > 0; turns -= 50 {
		batch := wire.Batch{Protocol: wire.Protocol, Gateway: "g", Boot: "b", SentAt: time.Now().UnixMilli()}
		for range min(turns, 50) {
			events := turn(uint64(h.sent), 3)
			used := events[0]
			used.Seq, used.Kind, used.Usage = uint64(h.sent+len(events)+1), wire.ModelUsed, &wire.Usage{Input: 10}
			events[1].Request = "a private request"
			batch.Events, h.sent, h.turns = append(append(batch.Events, events...), used), h.sent+len(events)+1, h.turns+1
		}
		testbed.Check(h.t, post(h.t.Context(), h.URL+wire.BatchPath, h.OperatorToken(h.t), batch, &wire.Ack{}))
	}
}

type prunedStatus struct {
	Entries    int
	Checkpoint string
	Verdicts   struct{ Backed int }
	Spent      struct{ Main struct{ Tokens int } }
}

func (h *history) status() (s prunedStatus) {
	h.JSON(h.t, &s, "status")
	return s
}

// needWhole checks the totals of all the turns that ever were, and the ledger against an earlier checkpoint.
func (h *history) needWhole(checkpoint string) {
	h.t.Helper()
	s := h.status()
	equal(h.t, "backed turns", s.Verdicts.Backed, h.turns)
	equal(h.t, "tokens", s.Spent.Main.Tokens, 10*h.turns)
	h.Run(h.t, "verify", "--checkpoint", checkpoint)
}

func instant() string {
	time.Sleep(2 * time.Millisecond)
	defer time.Sleep(2 * time.Millisecond)
	return time.Now().Format(time.RFC3339Nano)
}

func TestPruneAsksFirstAndTheLedgerMovesOnAfterIt(t *testing.T) {
	t.Parallel()
	h := &history{Daemon: testbed.StartDaemon(t), t: t}
	h.add(60)
	folder := t.TempDir()
	file := func(name string) string { return filepath.Join(folder, name) }
	testbed.Check(t, os.WriteFile(file("receipt"), []byte(h.Run(t, "receipt", h.Commitments(t)[0].ID)), 0o600))
	before := instant()
	h.add(5)
	was := h.status()

	if listed := h.Run(t, "prune", "--before", before, "--dry-run", "--yes"); !strings.Contains(listed, "main   60") {
		t.Errorf("a dry run should list 60 turns of main:\n%s", listed)
	}
	fails(t, h.Command(t, "prune", "--before", before), "nothing was changed")
	fails(t, h.Command(t, "prune", "--before", "some time ago", "--yes"), "is not a time")
	fails(t, h.Command(t, "prune", "--before", "6m", "--yes"), "may be minutes or months")
	fails(t, h.Command(t, "prune", "--before", time.Now().AddDate(1, 0, 0).Format(time.DateOnly), "--yes"), "is in the future")
	fails(t, h.Command(t, "prune", "--before", before, "--yes", "--archive", file("receipt")), "name a new file")
	fails(t, h.Command(t, "prune", "--before", before, "--yes", "--archive", file("no/folder")), "nothing was removed")
	asAgent := h.Command(t, "prune", "--before", before, "--yes")
	asAgent.Env = append(os.Environ(), "CLAUDECODE=1")
	fails(t, asAgent, "this is an agent's shell")
	equal(t, "entries after the refusals", h.status().Entries, was.Entries)

	h.Run(t, "prune", "--before", before, "--yes", "--archive", file("archive"))
	equal(t, "commitments left", len(h.Commitments(t)), 5)
	h.needWhole(was.Checkpoint)
	h.Run(t, "verify", file("receipt"))
	h.Run(t, "verify", file("archive"), "--checkpoint", was.Checkpoint)
	archive, err := os.ReadFile(file("archive"))
	testbed.Check(t, err)
	equal(t, "requests in the archive", strings.Count(string(archive), "a private request"), 60)
	export := h.Run(t, "export")
	equal(t, "requests in the export", strings.Count(export, "a private request"), 5)
	testbed.Check(t, os.WriteFile(file("export"), []byte(export), 0o600))
	h.Run(t, "verify", file("export"), "--checkpoint", was.Checkpoint)

	h.Run(t, "backup", file("backup"))
	h.Daemon = testbed.NewDaemon(t, "")
	h.Run(t, "restore", file("backup"))
	h.Run(t, "migrate", testbed.StartPostgres(t).NewDatabase(t))
	h.Start(t)
	h.needWhole(was.Checkpoint)

	settings, err := os.ReadFile(filepath.Join(h.Dir, "ledgerd.toml"))
	testbed.Check(t, err)
	testbed.Check(t, os.WriteFile(filepath.Join(h.Dir, "ledgerd.toml"), append([]byte("retain = '1s'\n"), settings...), 0o600))
	h.Restart(t) // a running daemon would wait a minute
	testbed.Wait(t, "retain to remove the rest", func() bool { return len(h.Commitments(t)) == 0 })
	h.needWhole(was.Checkpoint)
}

func TestPruneSurvivesKills(t *testing.T) {
	t.Parallel()
	t.Run("Badger", func(t *testing.T) {
		t.Parallel()
		pruneUnderKills(t, testbed.StartDaemon(t))
	})
	t.Run("PostgreSQL", func(t *testing.T) {
		t.Parallel()
		pruneUnderKills(t, newFleet(t, testbed.StartPostgres(t), 1, "").daemons[0])
	})
}

func pruneUnderKills(t *testing.T, d *testbed.Daemon) {
	h, dice, token := &history{Daemon: d, t: t}, rand.New(rand.NewPCG(1, 2)), d.OperatorToken(t)
	h.add(1)
	first := h.status().Checkpoint

	var acknowledged []string
	var writing sync.WaitGroup
	ctx, stop := context.WithCancel(t.Context())
	defer writing.Wait()
	defer stop()
	writing.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
			var made struct{ CommitmentID string }
			if post(ctx, d.URL+"/openclaw/plugin/commit", token, object{"agentId": "other", "task": "work"}, &made) == nil {
				acknowledged = append(acknowledged, made.CommitmentID)
			}
		}
	})
	cutShort := 0
	for round := range 6 {
		h.add(200)
		entries := h.status().Entries
		prune := d.Command(t, "prune", "--yes", "--before", instant())
		testbed.Check(t, prune.Start())
		testbed.Wait(t, "the prune to begin", func() bool {
			_, page := testbed.Do(t, d.Request(t, token, "GET", fmt.Sprint("/v1/log?wait=true&kind=ledger.pruned&after=", entries), ""))
			return strings.Contains(page, "ledger.pruned")
		})
		time.Sleep(time.Duration(dice.IntN(1+round*round*10)) * time.Millisecond) // the later kills fall in the rewriting
		d.Restart(t)
		if prune.Wait() != nil {
			cutShort++
		}
	}
	d.Run(t, "prune", "--yes", "--before", instant())
	stop()
	writing.Wait()

	h.needWhole(first)
	left := d.Commitments(t)
	for _, id := range acknowledged {
		if !slices.ContainsFunc(left, func(c testbed.Commitment) bool { return c.ID == id }) {
			t.Fatalf("the commit of %s was acknowledged and is lost", id)
		}
	}
	equal(t, "a turn is left", slices.ContainsFunc(left, func(c testbed.Commitment) bool { return c.Origin == "turn" }), false)
	equal(t, "some prune was cut short, beside writes", cutShort > 0 && len(acknowledged) > 0, true)
	t.Logf("%d of 6 kills cut a prune short; %d commits were acknowledged", cutShort, len(acknowledged))
}

func TestPruneGivesPostgresItsRoomBackAndAlarmsNoOtherDaemon(t *testing.T) {
	t.Parallel()
	f := newFleet(t, testbed.StartPostgres(t), 2, "")
	h := &history{Daemon: f.daemons[0], t: t}
	size := func() int {
		const query = "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables WHERE schemaname = 'kept'"
		bytes, err := strconv.Atoi(testbed.SQL(t, f.url, query))
		testbed.Check(t, err)
		return bytes
	}
	empty := size()
	h.add(360)
	before := instant()
	h.add(40)
	full, checkpoint := size(), h.status().Checkpoint
	f.daemons[1].Run(t, "prune", "--yes", "--before", before)
	t.Logf("the tables had %d bytes when empty, %d when full, and %d after the prune", empty, full, size())
	equal(t, "a third of the room, at most, is still used", size()-empty <= (full-empty)/3, true)

	f.daemons[1].Run(t, "prune", "--yes", "--before", instant()) // with the last entry that the other daemon wrote
	h.add(1)
	equal(t, "alerts", h.Run(t, "log", "--kind", "alert", "--json"), "")
	h.needWhole(checkpoint)
}
