package faults

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kept/host/testbed"
)

// specimen is a data directory as a crash left it, with tables and a log, and what it held.
type specimen struct {
	dir     string
	history []string
	backup  string
	older   string // a copy from before its last two runs
	ntfy    *testbed.Ntfy
}

func newSpecimen(t *testing.T, size int) *specimen {
	d := testbed.StartDaemon(t)
	s := &specimen{dir: d.Dir, backup: filepath.Join(t.TempDir(), "backup"), older: t.TempDir(), ntfy: testbed.StartNtfy(t)}
	fill(t, d, size)
	d.Stop(t)
	copyData(t, s.older, d.Dir)
	d.Start(t)
	fill(t, d, 64<<10)
	d.Stop(t)
	d.Start(t)
	fill(t, d, 64<<10)
	var err error
	s.history, err = operator(t, d).history()
	testbed.Check(t, err)
	d.Run(t, "backup", s.backup)
	d.Kill()
	return s
}

func copyData(t *testing.T, to, from string) {
	testbed.Check(t, os.RemoveAll(filepath.Join(from, "store", "RESERVE")))
	testbed.Check(t, os.CopyFS(to, os.DirFS(from)))
}

func (s *specimen) clone(t *testing.T) *testbed.Daemon {
	dir := t.TempDir()
	copyData(t, dir, s.dir)
	return testbed.NewDaemonIn(t, dir, alertTo(s.ntfy))
}

// serves returns "" if the daemon gives the whole history, and otherwise what it says instead.
func (s *specimen) serves(t *testing.T, d *testbed.Daemon) (complaint string) {
	t.Helper()
	told := len(s.ntfy.Messages(t, "ledgerd restore"))
	if !launch(t, d) {
		complaint = d.Output()
	} else {
		history, err := operator(t, d).history()
		if err == nil && !slices.Equal(history, s.history) {
			t.Fatalf("it served %d entries as whole, and they are not the %d that it had", len(history), len(s.history))
		}
		out, verifyErr := d.Command(t, "verify").CombinedOutput()
		if err == nil && verifyErr == nil {
			return ""
		}
		complaint = string(out)
		needWords(t, fails(t, 1, d.Command(t, "backup", filepath.Join(t.TempDir(), "worthless"))), "is damaged")
	}
	needWords(t, complaint, "ledgerd restore FILE", "--accept-loss")
	if strings.Contains(complaint, "goroutine") {
		t.Fatalf("it crashed: %s", complaint)
	}
	testbed.Wait(t, "a person to be told", func() bool { return len(s.ntfy.Messages(t, "ledgerd restore")) > told })
	return complaint
}

// cure follows a complaint's advice, in one of its two ways.
func (s *specimen) cure(t *testing.T, d *testbed.Daemon, complaint string, byBackup bool) {
	t.Helper()
	d.Run(t, "stop")
	if byBackup {
		d.Run(t, "restore", "--yes", s.backup)
		d.Run(t, "start")
	} else {
		if strings.Contains(complaint, "move the folder store") {
			testbed.Check(t, os.Rename(filepath.Join(d.Dir, "store"), filepath.Join(t.TempDir(), "store")))
		}
		if strings.Contains(complaint, "remove what is left of it") {
			testbed.Check(t, os.RemoveAll(filepath.Join(d.Dir, "signing.key")))
		}
		d.Run(t, "start", "--accept-loss")
	}
	history, err := operator(t, d).history()
	testbed.Check(t, err)
	needWords(t, history[len(history)-1], "ledger.restored")
	if byBackup && !slices.Equal(history[:len(history)-1], s.history) {
		t.Fatalf("the backup gave %d entries, not the %d that it was made of", len(history)-1, len(s.history))
	}
	d.Run(t, "ask", "filler", "go on")
	d.Run(t, "stop")
	d.Run(t, "verify")
}

// harm does something to one of the files that match a pattern.
type harm func(t *testing.T, path string, dice *rand.Rand)

func rewrite(change func(content []byte, used int, dice *rand.Rand) []byte) harm {
	return func(t *testing.T, path string, dice *rand.Rand) {
		content, err := os.ReadFile(path)
		testbed.Check(t, err)
		used := max(1, len(bytes.TrimRight(content, "\x00")))
		testbed.Check(t, os.WriteFile(path, change(content, used, dice), 0o600))
	}
}

var (
	flip = rewrite(func(b []byte, used int, dice *rand.Rand) []byte {
		b[dice.IntN(used)] ^= 1 << dice.IntN(8)
		return b
	})
	// Headers and footers hold lengths, which are trusted before any checksum is.
	flipAtEdge = rewrite(func(b []byte, used int, dice *rand.Rand) []byte {
		at := dice.IntN(min(used, 32))
		b[[]int{at, used - 1 - at}[dice.IntN(2)]] ^= 1 << dice.IntN(8)
		return b
	})
	cut   = rewrite(func(b []byte, used int, dice *rand.Rand) []byte { return b[:dice.IntN(used)] })
	empty = rewrite(func([]byte, int, *rand.Rand) []byte { return nil })
)

func remove(t *testing.T, path string, _ *rand.Rand) {
	testbed.Check(t, os.RemoveAll(path))
}

func (h harm) do(t *testing.T, d *testbed.Daemon, pattern string, dice *rand.Rand) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(d.Dir, pattern))
	if len(paths) == 0 {
		t.Fatalf("the data directory has no %s", pattern)
	}
	h(t, paths[dice.IntN(len(paths))], dice)
}

func TestAnyDamageIsRecoveredOrNamed(t *testing.T) {
	s, dice := newSpecimen(t, 256<<10), dice(t)
	harms := []harm{flip, flipAtEdge, cut, empty, remove}
	var recovered, named int
	for i, file := range []string{"store/*.sst", "store/*.mem", "store/MANIFEST", "store/*.vlog", "store/KEYREGISTRY", "store/DISCARD", "checkpoint", "signing.key"} {
		rounds := form(1, 10)
		if holdsRows := i < 3; holdsRows {
			rounds = form(5, 80)
		}
		for n := range rounds {
			if n >= len(harms) { // more of those that depend on the dice
				n %= 3
			}
			t.Run(fmt.Sprint(filepath.Base(file), " ", []string{"flip", "flip at an edge", "cut", "empty", "remove"}[n]), func(t *testing.T) {
				d := s.clone(t)
				harms[n].do(t, d, file, dice)
				if complaint := s.serves(t, d); complaint == "" {
					recovered++
				} else {
					named++
					s.cure(t, d, complaint, named%2 == 0)
				}
			})
		}
	}
	t.Logf("%d recovered whole, %d named and cured", recovered, named)
}

func TestWhatEachDamageIsCalled(t *testing.T) {
	s := newSpecimen(t, 256<<10)
	older := func(name string) harm {
		return func(t *testing.T, path string, _ *rand.Rand) {
			testbed.Check(t, os.RemoveAll(path))
			testbed.Output(t, testbed.Command(t, "cp", "-R", filepath.Join(s.older, name), path))
		}
	}
	strayLog := func(t *testing.T, path string, _ *rand.Rand) {
		testbed.Check(t, os.WriteFile(filepath.Join(path, "00099.mem"), nil, 0o600))
	}
	for _, c := range []struct {
		name, file string
		harm       harm
		want       string
	}{
		{"an empty log that a crash left", "store", strayLog, ""},
		{"an older copy of the store", "store", older("store"), "entries 17 to 24 are missing"},
		{"a hole before the end", "store/MANIFEST", older("store/MANIFEST"), "entries before entry 21 are missing"},
		{"no store", "store", remove, "entries 1 to 24 are missing"},
		{"no key", "signing.key", remove, "signing key cannot be read"},
		{"a table cut off", "store/*.sst", cut, ".sst is cut off or altered"},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := s.clone(t)
			c.harm.do(t, d, c.file, dice(t))
			complaint := s.serves(t, d)
			if c.want == "" && complaint != "" {
				t.Fatal(complaint)
			}
			if c.want != "" {
				needWords(t, complaint, c.want)
				needWords(t, fails(t, 1, d.Command(t, "start")), c.want) // trying again must not make it look whole
				s.cure(t, d, complaint, false)
			}
		})
	}
}

// A large store is verified after the start, so the damage is met by a daemon that is already serving.
func TestDamageInALargeStore(t *testing.T) {
	s, dice := newSpecimen(t, 20<<20), dice(t)
	t.Run("none", func(t *testing.T) {
		if complaint := s.serves(t, s.clone(t)); complaint != "" {
			t.Fatal(complaint)
		}
	})
	for n := range form(2, 40) {
		t.Run("before the start", func(t *testing.T) {
			d := s.clone(t)
			flip.do(t, d, "store/*.sst", dice)
			if complaint := s.serves(t, d); n == 0 {
				needWords(t, complaint, ".sst is cut off or altered")
				s.cure(t, d, complaint, true)
			}
		})
	}
	t.Run("under the daemon", func(t *testing.T) {
		d := s.clone(t)
		d.Start(t)
		d.Run(t, "verify")
		tables, _ := filepath.Glob(filepath.Join(d.Dir, "store/*.sst"))
		for _, path := range tables { // each, since a compaction may be about to drop some
			if file, err := os.OpenFile(path, os.O_WRONLY, 0); err == nil {
				_, err = file.WriteAt([]byte("rot"), 100)
				testbed.Check(t, err)
				testbed.Check(t, file.Close())
			}
		}
		needWords(t, fails(t, 1, d.Command(t, "export")), "the store is damaged")
		d.Run(t, "stop")
		needWords(t, fails(t, 1, d.Command(t, "start")), "the store is damaged")
	})
}
