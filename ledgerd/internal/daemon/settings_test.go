package daemon

import (
	"errors"
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/stories/ledgertest"
	"kept/ledgerd/internal/wording"
)

// editing is a running daemon's settings, on a clock that the test moves.
type editing struct {
	*liveSettings
	t   *testing.T
	now time.Time
}

func startEditing(t *testing.T, text string) *editing {
	l := ledgertest.New(t, text, slog.DiscardHandler)
	o := Options{Dir: l.Dir, Config: l.Config(), Log: slog.New(slog.DiscardHandler)}
	e := &editing{liveSettings: newLiveSettings(o, l.Writer, func(wording.Message) {}), t: t, now: time.Now()}
	e.wait(time.Second)
	return e
}

func (e *editing) wait(d time.Duration) {
	for end := e.now.Add(d); e.now.Before(end); e.now = e.now.Add(readEvery) {
		e.step(e.now)
	}
}

func (e *editing) save(text string) {
	ledgertest.Must(e.t, os.WriteFile(e.file.path, []byte(text), 0o600))
}

func TestAShorterRetainAppliesOnceTheFileHasStoodForAMinute(t *testing.T) {
	t.Parallel()
	e := startEditing(t, "retain = '400d'")
	for _, c := range []struct {
		saved  string
		stands time.Duration
		days   int
	}{
		{"retain = '400d'", time.Second, 400},
		{"retain = '3d'", 50 * time.Second, 400},
		{"retain = '36d'", 50 * time.Second, 400},
		{"retain = '365", 2 * time.Minute, 400},
		{"retain = '365d'", 61 * time.Second, 365},
		{"retain = '500d'", time.Second, 500},
		{"# for ever", 4 * time.Second, 0},
		{"retain = '600d'", 50 * time.Second, 0},
		{"retain = '700d'", 61 * time.Second, 700},
	} {
		e.save(c.saved)
		e.wait(c.stands)
		if got := e.writer.Config().Retain; got != time.Duration(c.days)*24*time.Hour {
			t.Errorf("%v after %q was saved, retain is %v", c.stands, c.saved, got)
		}
	}
	e.save("retain = '1d'\nmax_live = 77")
	e.wait(time.Second)
	if e.writer.Config().MaxLive != 77 {
		t.Error("another setting waits with retain")
	}
}

func TestATroubleEndsWhenTheSameFileIsPutBack(t *testing.T) {
	t.Parallel()
	e := startEditing(t, "ttl = '1h'")
	ledgertest.Must(t, os.Rename(e.file.path, e.file.path+".bak"))
	e.wait(4 * time.Second)
	if e.problem.Load() == nil {
		t.Fatal("a missing file is no trouble")
	}
	ledgertest.Must(t, os.Rename(e.file.path+".bak", e.file.path))
	e.wait(time.Second)
	if problem := e.problem.Load(); problem != nil {
		t.Errorf("the status still says: %s", problem.What)
	}
}

func TestAStartRefusesSettingsThatWereEmptiedAndNamesTheWayToTheDefaults(t *testing.T) {
	t.Parallel()
	_, err := LoadSettings(t.Context(), datadir.Dir(t.TempDir()), config.Settings{})
	ledgertest.Must(t, err) // a first start needs no file

	e := startEditing(t, "[[gate]]\npattern = 'deploy'")
	start := func(text string) error {
		e.save(text)
		earlier := time.Now().Add(-time.Hour)
		ledgertest.Must(t, os.Chtimes(e.file.path, earlier, earlier))
		_, err := LoadSettings(t.Context(), e.Dir, config.Settings{})
		return err
	}
	for _, text := range []string{"", "\uFEFF\r\n"} {
		if err := start(text); !errors.Is(err, errEmptied) || !strings.Contains(err.Error(), "# defaults") {
			t.Errorf("a start with %q: %v", text, err)
		}
	}
	ledgertest.Must(t, start("# defaults"))
	ledgertest.Must(t, os.Remove(e.file.path))
	if _, err := LoadSettings(t.Context(), e.Dir, config.Settings{}); !errors.Is(err, errEmptied) {
		t.Errorf("a start with no file: %v", err)
	}
}
