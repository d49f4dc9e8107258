package daemon

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"kept/guest/observed"
	"kept/host/testbed"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/ledger/store/badgerstore"
)

// paddingTurns makes the released ledger long enough for its rebuild to take dozens of transactions.
const paddingTurns = 20_000

// release is a folder of fixtures/format, and the version of the PostgreSQL schema that goes with it.
type release struct {
	format string
	schema int
}

var releases = []release{{"1", 2}, {"2", 5}, {"3", 7}}

func (r release) read(t *testing.T, name string) string {
	text, err := os.ReadFile(testbed.Root(t, "fixtures/format", r.format, name))
	testbed.Check(t, err)
	return string(text)
}

// data returns a copy of the data directory that the release wrote, with its views.
func (r release) data(t *testing.T) *testbed.Daemon {
	dir := t.TempDir()
	testbed.Check(t, os.CopyFS(dir, os.DirFS(testbed.Root(t, "fixtures/format", r.format, "data"))))
	return testbed.NewDaemonIn(t, dir, r.read(t, "data/ledgerd.toml"))
}

func withStore(t *testing.T, d *testbed.Daemon, use func(store.Backend)) {
	backend, err := badgerstore.Open(datadir.Dir(d.Dir).Path(datadir.Store))
	testbed.Check(t, err)
	use(backend)
	testbed.Check(t, backend.Close())
}

// format1 returns the data directory that release 0.1.0 wrote, with its views, and with more turns in its log.
func format1(t *testing.T) *testbed.Daemon {
	d := releases[0].data(t)
	withStore(t, d, func(backend store.Backend) {
		for n := 0; n < paddingTurns; {
			testbed.Check(t, store.Update(t.Context(), backend, func(tx *store.Tx) error {
				log := ledger.Log{Tx: tx}
				for ; n < paddingTurns && !tx.Full(); n++ {
					log.Append(&entry.Entry{
						Kind: entry.TurnCompleted, At: time.Unix(1_790_000_000, 0).UTC(), Actor: "main", Gateway: "g", Boot: "b",
						Turn: fmt.Sprint("turn-", n), Seen: entry.Seen{Outcome: observed.OK},
					})
				}
				return nil
			}))
		}
	})
	return d
}

// moveToPostgres puts d's store in a database as the release lays one out.
func (r release) moveToPostgres(t *testing.T, d *testbed.Daemon, url string) {
	migrations, _ := filepath.Glob("../ledger/store/pgstore/migrations/*.sql")
	for _, path := range migrations[:r.schema] {
		statements, err := os.ReadFile(path)
		testbed.Check(t, err)
		testbed.SQL(t, url, string(statements))
	}
	testbed.SQL(t, url, fmt.Sprint("UPDATE kept.store SET version = ", r.schema))
	conn, err := pgx.Connect(t.Context(), url)
	testbed.Check(t, err)
	defer conn.Close(t.Context())
	var rows pgx.Batch
	withStore(t, d, func(backend store.Backend) {
		testbed.Check(t, store.View(t.Context(), backend, func(tx *store.Tx) error {
			for row := range tx.All(store.Tables()) {
				rows.Queue("INSERT INTO kept."+string(row.Table)+" (key, value) VALUES ($1, $2::text::json)", row.Key, string(row.Value))
			}
			return nil
		}))
	})
	testbed.Check(t, conn.SendBatch(t.Context(), &rows).Close())
	testbed.Check(t, os.RemoveAll(datadir.Dir(d.Dir).Path(datadir.Store)))
	d.Configure(t, fmt.Sprintf("store = %q\n%s", url, r.read(t, "data/ledgerd.toml")))
}

func killInMidRebuild(t *testing.T, d *testbed.Daemon) {
	serving := testbed.Start(t, d.Command(t, "serve"))
	for end := time.Now().Add(testbed.Patience); !strings.Contains(serving.Output(), "rebuilding the views"); {
		if serving.Exited() || time.Now().After(end) {
			t.Fatal("the daemon began no rebuild")
		}
		time.Sleep(time.Millisecond) // testbed.Wait looks too seldom to catch it in the act
	}
	serving.Kill()
}

func (r release) needWhole(t *testing.T, d *testbed.Daemon) {
	t.Helper()
	var want []testbed.Commitment
	testbed.Check(t, json.Unmarshal([]byte(r.read(t, "commitments.json")), &want))
	if got := d.Commitments(t); !slices.Equal(got, want) {
		t.Errorf("the commitments are\n%v, and were\n%v", got, want)
	}
	if said := d.Run(t, "verify"); !strings.Contains(said, "and its views") {
		t.Errorf("verify said %s", said)
	}
}

func TestEveryReleasesDatabaseOpens(t *testing.T) {
	server := testbed.StartPostgres(t)
	for _, r := range releases {
		t.Run(r.format, func(t *testing.T) {
			d := r.data(t)
			r.moveToPostgres(t, d, server.NewDatabase(t))
			d.Start(t)
			r.needWhole(t, d)
			_, then, _ := strings.Cut(r.read(t, "export.jsonl"), "\n")
			if _, now, _ := strings.Cut(d.Run(t, "export"), "\n"); !strings.HasPrefix(now, then) {
				t.Error("the ledger does not begin with the entries and texts that were exported")
			}
			d.Run(t, "verify", testbed.Root(t, "fixtures/format", r.format, "receipt.json"))
			d.Stop(t)
		})
	}
}

func TestUpgradeSurvivesAKill(t *testing.T) {
	t.Run("embedded", func(t *testing.T) {
		testbed.Ledgerd(t)
		d := format1(t)
		killInMidRebuild(t, d)
		withStore(t, d, func(backend store.Backend) {
			err := store.View(t.Context(), backend, func(tx *store.Tx) error { return view.Of(tx).Usable() })
			if !errors.Is(err, view.ErrRebuilding) {
				t.Fatalf("the kill did not come in mid-rebuild: %v", err)
			}
		})
		d.Start(t)
		releases[0].needWhole(t, d)
		if format, _ := datadir.Dir(d.Dir).Read("format"); format != "3" {
			t.Errorf("the directory is in format %s, which an earlier release would open", format)
		}
	})
	t.Run("PostgreSQL", func(t *testing.T) {
		url := testbed.StartPostgres(t).NewDatabase(t)
		d := format1(t)
		releases[0].moveToPostgres(t, d, url)
		killInMidRebuild(t, d)
		if status := testbed.SQL(t, url, "SELECT value FROM kept.meta WHERE key = 'views'"); !strings.Contains(status, "rebuilding") {
			t.Fatalf("the kill did not come in mid-rebuild: %s", status)
		}
		// Release 0.1.0 reads this under the write lock, and refuses anything above 2.
		if testbed.SQL(t, url, "SELECT version > 2 FROM kept.store") != "t" {
			t.Error("release 0.1.0 would go on writing")
		}
		d.Start(t)
		releases[0].needWhole(t, d)
	})
}

func TestADaemonThatRebuildsShowsItsProgressAndStops(t *testing.T) {
	testbed.Ledgerd(t)
	d := format1(t)
	d.Process = testbed.Start(t, d.Command(t, "serve"))
	// The daemon runs only for a moment at a time, so that the commands come before the rebuild ends.
	slowly := func(cmd *exec.Cmd) string {
		running := testbed.Start(t, cmd)
		for ; !running.Exited(); time.Sleep(time.Millisecond) {
			d.Signal(syscall.SIGSTOP)
			time.Sleep(20 * time.Millisecond)
			d.Signal(syscall.SIGCONT)
		}
		d.Signal(syscall.SIGSTOP)
		return running.Output()
	}
	t.Cleanup(func() { d.Signal(syscall.SIGCONT) })
	for end := time.Now().Add(testbed.Patience); !strings.Contains(d.Output(), "rebuilding the views") && time.Now().Before(end); {
		time.Sleep(time.Millisecond)
	}
	for _, c := range [][2]string{
		{"status", `rebuilding its views from the log: \d+% done`}, {"list", `being rebuilt from the log, and are \d+% done`}, {"stop", "has stopped"},
	} {
		if said := slowly(d.Command(t, c[0])); !regexp.MustCompile(c[1]).MatchString(said) {
			t.Fatalf("%s said: %s", c[0], said)
		}
	}
	if !strings.Contains(d.Output(), "stopped while rebuilding") || datadir.Dir(d.Dir).Has("ledgerd.json") {
		t.Fatalf("it did not stop cleanly in mid-rebuild:\n%s", d.Output())
	}
	d.Run(t, "start") // which returns once the views are whole
	releases[0].needWhole(t, d)
}

func TestRebuildMendsADamagedView(t *testing.T) {
	testbed.Ledgerd(t)
	d := format1(t)
	d.Run(t, "rebuild")
	for _, running := range []bool{false, true} {
		withStore(t, d, func(backend store.Backend) {
			testbed.Check(t, store.Update(t.Context(), backend, func(tx *store.Tx) error {
				tx.Put(store.Commitments, view.Of(tx).First(view.Live.Range()).ID, "no commitment")
				tx.Put(store.Gates, "stray", 1)
				return nil
			}))
		})
		if said, err := d.Command(t, "verify").CombinedOutput(); err == nil || !strings.Contains(string(said), "ledgerd rebuild") {
			t.Fatalf("verify said %s", said)
		}
		if running {
			d.Start(t)
		}
		d.Run(t, "rebuild")
		if !running {
			d.Start(t)
		}
		releases[0].needWhole(t, d)
		d.Stop(t)
	}
}
