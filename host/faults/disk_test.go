package faults

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"kept/guest/wire"
	"kept/host/testbed"
)

// disk is a small tmpfs, in a mount namespace that ends with the test.
type disk string

func newDisk(t *testing.T, megabytes int) disk {
	dir := t.TempDir()
	holder := testbed.Start(t, testbed.Command(t, "unshare", "--map-root-user", "--mount", "sh", "-c",
		`mount -t tmpfs -o size="$1"m tmpfs "$0" && echo mounted && exec sleep 7200`, dir, fmt.Sprint(megabytes)))
	testbed.Wait(t, "the tmpfs", func() bool { return holder.Exited() || holder.Output() != "" })
	if holder.Output() != "mounted\n" {
		t.Fatalf("no tmpfs could be mounted: %s", holder.Output())
	}
	return disk(fmt.Sprintf("/proc/%d/root%s", holder.PID(), dir))
}

// hog is another program that takes every byte that is left.
func (k disk) hog(t *testing.T) {
	file, err := os.OpenFile(filepath.Join(string(k), "hog"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	testbed.Check(t, err)
	defer file.Close()
	for chunk := make([]byte, 1<<20); err == nil; {
		_, err = file.Write(chunk)
	}
	if !errors.Is(err, syscall.ENOSPC) {
		t.Fatal(err)
	}
}

func (k disk) clear(t *testing.T) {
	testbed.Check(t, os.Remove(filepath.Join(string(k), "hog")))
}

func (k disk) daemon(t *testing.T, config string) *testbed.Daemon {
	return testbed.NewDaemonIn(t, filepath.Join(string(k), "data"), config)
}

func resumes(t *testing.T, c client) {
	testbed.Wait(t, "writes to resume", func() bool {
		_, err := c.commit("main", "after", "1d")
		return err == nil
	})
}

func TestAnotherProgramFillsTheDisk(t *testing.T) {
	t.Parallel()
	k, ntfy := newDisk(t, 96), testbed.StartNtfy(t)
	d := k.daemon(t, alertTo(ntfy)+`grace = "0s"`)
	d.Run(t, "start") // so that its log is on that disk too
	fill(t, d, 3<<20)
	c := operator(t, d)
	_, err := c.commit("main", "water the plants", "5s")
	testbed.Check(t, err)
	k.hog(t)

	told := func(times int) {
		t.Helper()
		testbed.Wait(t, fmt.Sprint("notice ", times), func() bool {
			return len(ntfy.Messages(t, "Kept cannot write its ledger\nThe cause: the disk is nearly full")) == times
		})
	}
	limps := func() {
		t.Helper()
		_, err := c.commit("main", "refused", "1d")
		needWords(t, err, "503", "CASEHUB_UNAVAILABLE", "the disk is nearly full", "make room")
		needWords(t, d.Run(t, "list", "--agent", "main"), "water the plants")
		needWords(t, fails(t, 3, d.Command(t, "verify")), "no damage was found", "entries are whole", "no room")
	}
	limps()
	told(1)
	ntfy.WaitMessage(t, "water the plants")

	d.Run(t, "stop")
	k.hog(t)
	d.Run(t, "start")
	limps()
	told(2)

	// With the reserve spent and its room taken too, there is no start, and a person hears why.
	k.hog(t)
	d.Run(t, "stop")
	k.hog(t)
	needWords(t, fails(t, 1, d.Command(t, "start")), "disk is", "full")
	needWords(t, ntfy.WaitMessage(t, "Kept cannot start"), "the disk is nearly full")
	needWords(t, fails(t, 3, d.Command(t, "verify")), "no damage was found", "make room")

	k.clear(t)
	d.Run(t, "start")
	k.hog(t)
	told(3)
	k.clear(t)
	resumes(t, c)
	ntfy.WaitMessage(t, "works again")
	if strings.Contains(d.Run(t, "export"), `"refused"`) {
		t.Error("a write that was refused is in the ledger")
	}
	d.Run(t, "verify")
}

// Compactions need room long after the writes that cause them.
func TestTheLedgerFillsTheDisk(t *testing.T) {
	t.Parallel()
	for _, megabytes := range form([]int{48}, []int{48, 128, 400}) {
		t.Run(fmt.Sprint(megabytes, " MiB"), func(t *testing.T) {
			d := newDisk(t, megabytes).daemon(t, "max_live = 100000")
			d.Start(t)
			c, text, taken := operator(t, d), words(dice(t), wire.MaxText), 0
			for refusals := 0; refusals < 30; {
				if _, err := c.commit("main", text, "1d"); err == nil {
					taken, refusals = taken+1, 0
				} else {
					needWords(t, err, "the disk is nearly full")
					refusals++
					time.Sleep(100 * time.Millisecond)
				}
			}
			d.Kill()
			if !launch(t, d) {
				t.Fatal(d.Output())
			}
			history, err := c.history()
			if err != nil || len(history) != taken || taken == 0 {
				t.Fatalf("%d commits were acknowledged and %d are there: %v", taken, len(history), err)
			}
			t.Logf("it took %d MiB of text", taken*wire.MaxText>>20)
		})
	}
}

// Room that goes between a check and the write that it allowed can end the daemon. That must lose nothing.
func TestTheDiskFillsUnderLoad(t *testing.T) {
	t.Parallel()
	k, dice := newDisk(t, form(128, 512)), dice(t)
	d := k.daemon(t, "max_live = 100000")
	d.Start(t)
	c, text := operator(t, d), words(dice, 4<<10)
	var acknowledged []string
	rounds, crashes := form(4, 30), 0
	for range rounds {
		testbed.Wait(t, "the reserve", func() bool {
			info, err := os.Stat(filepath.Join(d.Dir, "store", "RESERVE"))
			return err == nil && info.Size() == 8<<20
		})
		ended := make(chan struct{})
		go func() {
			defer close(ended)
			for id, err := c.commit("main", text, "1d"); err == nil; id, err = c.commit("main", text, "1d") {
				acknowledged = append(acknowledged, id)
			}
		}()
		time.Sleep(time.Duration(dice.IntN(150)) * time.Millisecond)
		for writing := true; writing; {
			k.hog(t)
			select {
			case <-ended:
				writing = false
			default:
			}
		}
		time.Sleep(300 * time.Millisecond)
		if _, err := c.get("/v1/status"); err != nil {
			crashes++
			d.Kill()
			if !launch(t, d) {
				t.Fatal(d.Output())
			}
		}
		_, err := c.get("/v1/status")
		testbed.Check(t, err)
		k.clear(t)
		resumes(t, c)
	}
	held := map[string]bool{}
	for _, commitment := range d.Commitments(t) {
		held[commitment.ID] = true
	}
	if lost := slices.IndexFunc(acknowledged, func(id string) bool { return !held[id] }); lost >= 0 {
		t.Fatalf("commit %d of %d is lost", lost, len(acknowledged))
	}
	d.Run(t, "verify")
	t.Logf("the disk filled %d times under %d commits, and ended the daemon %d times", rounds, len(acknowledged), crashes)
}
