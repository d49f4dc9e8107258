package faults

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"kept/host/testbed"
)

func gateOn(word string) string {
	return fmt.Sprintf("[[gate]]\npattern = %q\n", word)
}

// settings is a daemon's ledgerd.toml, and the ways in which editors save it.
type settings struct {
	t *testing.T
	*testbed.Daemon
	client client
}

func startWith(t *testing.T, text string, flags ...string) settings {
	d := testbed.NewDaemon(t, text)
	d.Start(t, flags...)
	return settings{t, d, operator(t, d)}
}

func (s settings) path() string { return filepath.Join(s.Dir, "ledgerd.toml") }

func (s settings) whole(text string) string { return fmt.Sprintf("listen = %q\n%s", s.Addr, text) }

func (s settings) write(text string) {
	if err := os.WriteFile(s.path(), []byte(text), 0o600); err != nil {
		s.t.Error(err)
	}
}

func (s settings) writeAndRename(text string) {
	testbed.Check(s.t, os.WriteFile(s.path()+"~", []byte(text), 0o600))
	testbed.Check(s.t, os.Rename(s.path()+"~", s.path()))
}

// finish reports some work as done, and says whether a gate held that.
func (s settings) finish(task string) (id string, gated bool, err error) {
	if id, err = s.client.commit("main", task, "1h"); err != nil {
		return "", false, err
	}
	answer, err := s.client.post("/openclaw/plugin/done", object{"agentId": "main", "commitmentId": id})
	return id, answer["gated"] == true, err
}

func (s settings) gated(task string) bool {
	_, gated, err := s.finish(task)
	testbed.Check(s.t, err)
	return gated
}

func (s settings) problems() string {
	var status struct {
		Problems []struct{ Topic, What string }
	}
	s.JSON(s.t, &status, "status")
	for _, p := range status.Problems {
		if p.Topic == "settings" {
			return p.What
		}
	}
	return ""
}

func TestSettingsApplyHoweverTheyAreSaved(t *testing.T) {
	t.Parallel()
	s := startWith(t, "")
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	var gates strings.Builder
	for word, save := range map[string]func(string){
		"plain":   s.write,
		"renamed": s.writeAndRename,
		"windows": func(text string) { s.write(crlf(text)) },
		"marked":  func(text string) { s.writeAndRename("\uFEFF" + crlf(text)) },
		"wide": func(text string) {
			wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf(text))
			testbed.Check(t, err)
			s.write(wide)
		},
	} {
		if s.gated(word) {
			t.Fatalf("%s was held before it had a gate", word)
		}
		gates.WriteString(gateOn(word))
		save(s.whole(gates.String()))
		testbed.Wait(t, "the gate that was saved as "+word, func() bool { return s.gated(word) })
	}
	s.write(s.whole(""))
	testbed.Wait(t, "the gates to go", func() bool { return !s.gated("plain") })
	if problem := s.problems(); problem != "" {
		t.Errorf("the status says: %s", problem)
	}
}

func TestAPersonIsToldOfSettingsThatDoNotApply(t *testing.T) {
	t.Parallel()
	ntfy := testbed.StartNtfy(t)
	s := startWith(t, gateOn("deploy"), "--grace", "1m")
	s.write(s.whole(alertTo(ntfy) + gateOn("deploy"))) // so the receiver is new too
	testbed.Wait(t, "the receiver", func() bool { return strings.Contains(s.Run(t, "status"), "ntfy#1") })

	for _, c := range []struct{ file, told string }{
		{s.whole(alertTo(ntfy) + "ttl = soon\n"), "line 3: ttl"},
		{"", "empty or gone"},
		{"listen = '127.0.0.1:1'\ngrace = '2m'\n" + alertTo(ntfy) + gateOn("deploy") + gateOn("wire"), "a change of listen needs a restart, and a flag of ledgerd serve overrides grace"},
	} {
		s.write(c.file)
		ntfy.WaitMessage(t, c.told)
		needWords(t, s.problems(), c.told)
		if !s.gated("deploy") {
			t.Fatalf("the gate is open after %q", c.file)
		}
	}
	if !s.gated("wire") {
		t.Error("the gate that was saved with a new address does not hold")
	}
	s.write(s.whole(alertTo(ntfy) + gateOn("deploy") + gateOn("wire")))
	testbed.Wait(t, "the problem to go", func() bool { return s.problems() == "" })
	if told := ntfy.Messages(t, "line 3: ttl"); len(told) != 1 {
		t.Errorf("the mistake was told %d times", len(told))
	}
}

func TestNoGateOpensWhileSettingsAreSavedAndTheDaemonIsKilled(t *testing.T) {
	t.Parallel()
	ntfy, dice := testbed.StartNtfy(t), dice(t)
	rest := "max_live = 100000\n" + gateOn("deploy")
	s := startWith(t, alertTo(ntfy)+rest)
	ctx, stop := context.WithCancel(t.Context())
	var agent sync.WaitGroup
	defer agent.Wait()
	defer stop()
	var held []string
	agent.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
			if id, gated, err := s.finish("deploy"); gated {
				held = append(held, id)
			} else if err == nil {
				t.Errorf("%s passed its gate", id)
			}
		}
	})

	for n := range form(8, 60) {
		text := s.whole(alertTo(ntfy) + fmt.Sprintf("ttl = '%dm'\n", 31+n) + rest)
		switch n / 2 % 4 {
		case 0:
			ungated, _, _ := strings.Cut(text, "[[gate]]")
			s.write(ungated) // which is valid
		case 1:
			s.write("")
		case 2:
			testbed.Check(t, os.Remove(s.path()))
		default:
			s.write(text[:dice.IntN(len(text))])
		}
		if kill := n%2 == 1; kill {
			time.Sleep(time.Duration(dice.IntN(300)) * time.Millisecond)
			s.Kill()
			s.Process = testbed.Start(t, s.Command(t, "serve", "--listen", s.Addr))
		}
		time.Sleep(900 * time.Millisecond)
		s.write(text)
		s.WaitReady(t, s.URL+"/healthz")
		time.Sleep(time.Duration(dice.IntN(500)) * time.Millisecond)
	}
	stop()
	agent.Wait()

	waiting := s.Run(t, "list", "--json", "-n", "100000")
	needWords(t, waiting, held...)
	if told := ntfy.Messages(t, "ledgerd.toml"); len(held) == 0 || len(told) > 0 {
		t.Errorf("%d dones were held, and a person was told: %q", len(held), told)
	}
	s.Run(t, "verify")
	t.Logf("%d dones, all held", len(held))
}

func TestAStartWithEmptiedSettingsFailsAndTellsTheEarlierReceivers(t *testing.T) {
	t.Parallel()
	ntfy := testbed.StartNtfy(t)
	s := startWith(t, alertTo(ntfy)+gateOn("deploy"))
	s.Kill()
	s.write("")
	said, err := s.Command(t, "serve", "--listen", s.Addr).CombinedOutput()
	if err == nil {
		t.Error("the start did not fail")
	}
	needWords(t, string(said), "empty or gone", "# defaults")
	ntfy.WaitMessage(t, "empty or gone")

	s.write("# defaults\n")
	s.Start(t, "--listen", s.Addr)
	if s.gated("deploy") {
		t.Error("the defaults have a gate")
	}
}
