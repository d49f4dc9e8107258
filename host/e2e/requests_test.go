//go:build matrix

package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"kept/host/gateway"
	"kept/host/testbed"
)

// secret is in every request of these tests, and must reach none of Kept's files.
const secret = "zucchini"

var yield = gateway.Call("sessions_yield", object{})

// plan writes a plan whose first steps are done.
func plan(done int, steps ...string) gateway.Step {
	var card []object
	for i, step := range steps {
		card = append(card, object{"step": step, "status": map[bool]string{true: "completed", false: "pending"}[i < done]})
	}
	return gateway.Call("progress_card", object{"plan": card})
}

// askers is a gateway on which each person has a session of their own, so that many can wait at once.
type askers struct {
	*telegram
	people int64
}

func newAskers(t *testing.T) *askers {
	s := &askers{telegram: &telegram{stack: newStack(t, nil)}}
	s.addPeople(t)
	s.gw.Configure(t, object{
		"session":  object{"dmScope": "per-channel-peer"},
		"surfaces": object{"telegram": object{"silentReply": object{"group": "allow"}}},
		"agents":   object{"defaults": object{"maxConcurrent": 16}},
	})
	s.start(t)
	s.owner.Ask(t, "Hello.") // the first turn is slow
	return s
}

// asker is one person, and the session that serves them.
type asker struct {
	gateway.TelegramChat
	session string
}

// person returns a new one, whose agent plays the steps when it is woken.
func (s *askers) person(woken ...gateway.Step) asker {
	s.people++
	p := asker{TelegramChat: s.bot.Direct(8000 + s.people), session: fmt.Sprint("agent:main:telegram:direct:", 8000+s.people)}
	s.gw.Model.Unprompted(p.session, woken...)
	return p
}

func (s *askers) wakeUps(session string) (messages []string) {
	for _, r := range s.gw.Model.Requests(session) {
		if r.Step == 0 && r.Wake != "" {
			messages = append(messages, r.Wake)
		}
	}
	return messages
}

// waitAtWork waits until the model has been asked for a step of a person's turn.
func (s *askers) waitAtWork(t *testing.T, p asker, step int) {
	t.Helper()
	testbed.Wait(t, "the model to be asked in "+p.session, func() bool {
		return slices.ContainsFunc(s.gw.Model.Requests(p.session), func(r gateway.Request) bool { return r.Step == step })
	})
}

// waitAllSettled waits until nothing is owed and no line is still to be sent, so that no chat can hear more.
func (s *askers) waitAllSettled(t *testing.T) {
	t.Helper()
	live := func(c testbed.Commitment) bool { return c.State == "OPEN" }
	for deadline := time.Now().Add(4 * time.Minute); slices.ContainsFunc(s.daemon.Commitments(t), live); time.Sleep(2 * time.Second) {
		if time.Now().After(deadline) {
			t.Errorf("still owed: %+v", where(s.daemon.Commitments(t), live))
			return
		}
	}
	testbed.Wait(t, "each line to be sent", func() bool {
		return len(s.entries(t, "notice.sent", "")) == len(s.entries(t, "notice.raised", ""))
	})
}

// ended is how a person's commitments have ended, each as "request FAILED".
func (s *askers) ended(t *testing.T, p asker) string {
	t.Helper()
	var all []string
	for _, c := range s.commitments(t, gateway.Chat{Session: p.session}) {
		all = append(all, c.Origin+" "+c.State)
	}
	slices.Sort(all)
	return strings.Join(all, ", ")
}

// hears requires that a chat got exactly one message for each of the words, in order.
func hears(t *testing.T, chat gateway.TelegramChat, words ...string) {
	t.Helper()
	got := chat.Received()
	if t.Logf("the chat got %q", got); !slices.EqualFunc(got, words, strings.Contains) {
		t.Errorf("want messages with %q", words)
	}
}

func (s *askers) noFileHasTheSecret(t *testing.T) {
	t.Helper()
	testbed.Check(t, filepath.WalkDir(s.daemon.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		if text, _ := os.ReadFile(path); strings.Contains(string(text), secret) { // a file may have gone since
			t.Errorf("%s has the words of a request", path)
		}
		return nil
	}))
}

// A requestCase begins a conversation, and returns what to check once all have come to rest.
type requestCase func(*askers, *testing.T) (check func(*testing.T))

func (s *askers) playAll(t *testing.T, cases map[string]requestCase, between func()) {
	checks := map[string]func(*testing.T){}
	for name, begin := range cases {
		checks[name] = begin(s, t)
	}
	between()
	s.waitAllSettled(t)
	for name, check := range checks {
		t.Run(name, check)
	}
	s.noFileHasTheSecret(t)
	if t.Failed() {
		t.Logf("the ledger:\n%s", s.daemon.Run(t, "log", "--all"))
	}
}

// The stories requests.txt, plans.txt and right-silence.txt prove the rules.
func TestRequests(t *testing.T) {
	t.Parallel()
	s := newAskers(t)
	s.playAll(t, map[string]requestCase{
		"a part that was left out":         (*askers).partLeftOut,
		"a plan with steps left":           (*askers).stepsLeft,
		"a result that never follows":      (*askers).noResult,
		"no answer after a call":           (*askers).noAnswer,
		"a message that is passed over":    (*askers).passedOver,
		"a send that breaks":               (*askers).brokenSend,
		"a reminder with the provider out": (*askers).providerDown,
		"right silence":                    (*askers).rightSilence,
	}, func() {})
}

func (s *askers) partLeftOut(t *testing.T) func(*testing.T) {
	p := s.person(gateway.Say("I have not booked the taxi. Do you want me to? [[kept: failed]]"))
	s.gw.Model.Reads("The first two are written", gateway.Say(`{"faults": [{"kind": "part", "quote": "book a taxi"}]}`))
	p.Ask(t, "Write the "+secret+" list, write the menu, and book a taxi.", gateway.Exec("touch list menu"), gateway.Say("The first two are written."))
	return func(t *testing.T) {
		hears(t, p.TelegramChat, "The first two", "not booked the taxi")
		holds(t, only(t, s.wakeUps(p.session)), secret+" list, write the menu", `The part: "book a taxi"`, "touch list menu", "may only look")
		equal(t, "ended", s.ended(t, p), "request FAILED")
	}
}

func (s *askers) stepsLeft(t *testing.T) func(*testing.T) {
	steps := []string{"list the " + secret, "remove duplicates", "sort"}
	p := s.person(gateway.Exec("touch sorted"), plan(3, steps...), gateway.Say("All is tidy now. [[kept: done]]"))
	p.Ask(t, "Tidy my "+secret+" photos.", gateway.Exec("touch listed"), plan(1, steps...), gateway.Say("Next up: the duplicates"))
	holds(t, p.Ask(t, "/kept"), "1 of 3 steps")
	return func(t *testing.T) {
		hears(t, p.TelegramChat, "Next up", "1 of 3 steps", "All is tidy")
		holds(t, only(t, s.wakeUps(p.session)), "Tidy my "+secret, "touch listed", `Step left then: "remove duplicates"`)
		equal(t, "ended", s.ended(t, p), "request FULFILLED")
	}
}

func (s *askers) noResult(t *testing.T) func(*testing.T) {
	p := s.person(silence, silence, silence)
	p.Send("Compare the "+secret+" prices.", gateway.Call("sessions_spawn", object{"task": s.gw.Model.Script(silence, silence, silence)}), yield, silence, silence)
	s.waitAtWork(t, p, 1)
	return func(t *testing.T) {
		got := p.Received()
		t.Logf("the chat got %q", got)
		only(t, where(got, func(text string) bool { return strings.Contains(text, "is not coming") }))
		holds(t, only(t, s.wakeUps(p.session)), "Compare the "+secret)
		equal(t, "ended", s.ended(t, p), "request EXPIRED")
	}
}

func (s *askers) noAnswer(t *testing.T) func(*testing.T) {
	p := s.person()
	p.Ask(t, "Is the "+secret+" there?", gateway.Exec("ls"), silence, silence, silence, silence, silence)
	return func(t *testing.T) {
		hears(t, p.TelegramChat, "no final summary") // OpenClaw's own
		none(t, "wake-ups", s.wakeUps(p.session))
		equal(t, "ended", s.ended(t, p), "request FAILED")
	}
}

// steer has a second message arrive while the model is at work on a first.
func (s *askers) steer(t *testing.T, p asker, first gateway.Step, second ...gateway.Step) {
	release := make(chan struct{})
	p.Send("Begin.", gateway.After(release, first))
	s.waitAtWork(t, p, 0)
	p.Send("What does a "+secret+" cost?", second...)
	p.Ask(t, "/whoami") // its answer shows that the message before it was admitted
	close(release)
}

func (s *askers) passedOver(t *testing.T) func(*testing.T) {
	p := s.person(gateway.Say("It costs two euros. [[kept: done]]"))
	s.steer(t, p, gateway.Say("I have begun."), silence, silence, silence)
	testbed.Wait(t, "the turn's end", func() bool { return s.ended(t, p) != "" })
	return func(t *testing.T) {
		got := p.Received()
		t.Logf("the chat got %q; %s", got, s.ended(t, p))
		// OpenClaw may say that there is no answer, if it ran the message by itself.
		only(t, where(got, func(text string) bool {
			return strings.Contains(text, "two euros") || strings.HasPrefix(text, "⚠️")
		}))
	}
}

func (s *askers) brokenSend(t *testing.T) func(*testing.T) {
	p := s.person()
	s.bot.BreakOnce("The train leaves at nine")
	p.Ask(t, "When is the "+secret+" train?", gateway.Say("The train leaves at nine."))
	return func(t *testing.T) {
		hears(t, p.TelegramChat, "The train leaves at nine.")
		none(t, "wake-ups", s.wakeUps(p.session))
		equal(t, "ended", s.ended(t, p), "request FULFILLED")
	}
}

func (s *askers) providerDown(t *testing.T) func(*testing.T) {
	p := s.person()
	p.Ask(t, "Remind me.", gateway.Say("I'll remind you in 8 hours to take your pills."))
	s.gw.Model.GoesDown(p.session)
	s.daemon.Run(t, "extend", s.waitTask(t, "I'll remind you in 8 hours to take your pills.").ID, soon)
	return func(t *testing.T) {
		got := p.Received()
		t.Logf("the chat got %q", got)
		holds(t, only(t, where(got, func(text string) bool { return strings.Contains(text, "Missed reminder") })), "take your pills")
		equal(t, "ended", s.ended(t, p), "spoken EXPIRED")
		for _, try := range s.gw.Model.Requests(p.session)[1:] {
			holds(t, try.Body, "[Kept] Wake-up")
		}
	}
}

func (s *askers) rightSilence(t *testing.T) func(*testing.T) {
	group, reacted, stopped, quick, asked, dropped, served := s.person().In(-1007, 0), s.person(), s.person(), s.person(), s.person(), s.person(),
		s.person(gateway.Say("The child says hello."))
	group.Send("Nice "+secret+" weather.", silence)
	reacted.Send("Thanks!", gateway.Call("message", object{"action": "react", "emoji": "👍"}), silence, silence, silence)
	stopped.Send("Count.", gateway.Hang())
	s.waitAtWork(t, stopped, 0)
	stopped.Ask(t, "/stop")
	s.steer(t, quick, gateway.Exec("ls"), gateway.Say("One answer for both."))
	asked.Ask(t, "Tidy.", plan(1, "list", "sort"), gateway.Say("Shall I sort by date?"))
	dropped.Ask(t, "Tidy.", plan(1, "list", "sort"), gateway.Say("Next up: sorting"))
	dropped.Ask(t, "Leave it.", gateway.Say("Fine."))
	served.Send("Ask the child.", gateway.Call("sessions_spawn", object{"task": s.gw.Model.Script(gateway.Say("The child says hello."))}), yield)
	served.WaitMessage(t, "The child says hello.")
	return func(t *testing.T) {
		hears(t, group)
		none(t, "wake-ups in the group", s.wakeUps("agent:main:telegram:group:-1007"))
		for _, p := range []asker{reacted, stopped, quick, asked, dropped, served} {
			t.Logf("the chat got %q; %s", p.Received(), s.ended(t, p))
			none(t, "wake-ups", s.wakeUps(p.session))
			lacks(t, strings.Join(p.Received(), "\n"), "Kept")
		}
	}
}

// One kill catches a message at each stage. The story restarts.txt has each stage by itself.
func TestAKillLosesNoMessageUnseen(t *testing.T) {
	t.Parallel()
	s := newAskers(t)
	var killed atomic.Bool
	hangsThen := func(after gateway.Step) gateway.Step {
		return func(r gateway.Request) gateway.Answer {
			if killed.Load() {
				return after(r)
			}
			return gateway.Hang()(r)
		}
	}
	// gets requires exactly one of the messages that settle the matter.
	gets := func(p asker, settling ...string) func(*testing.T) {
		return func(t *testing.T) {
			t.Logf("the chat got %q; %s; %d wake-ups", p.Received(), s.ended(t, p), len(s.wakeUps(p.session)))
			only(t, where(p.Received(), func(text string) bool {
				return slices.ContainsFunc(settling, func(words string) bool { return strings.Contains(text, words) })
			}))
		}
	}
	answer := gateway.Say("Here is your answer.")
	s.playAll(t, map[string]requestCase{
		"in the model": func(s *askers, t *testing.T) func(*testing.T) {
			p := s.person(answer, answer)
			p.Send(secret, hangsThen(answer))
			s.waitAtWork(t, p, 0)
			return gets(p, "Here is your answer")
		},
		"after a call, and the resumed turn says nothing": func(s *askers, t *testing.T) func(*testing.T) {
			p := s.person(silence, silence, silence)
			p.Send(secret, gateway.Exec("touch made"), hangsThen(silence), silence, silence)
			s.waitAtWork(t, p, 1)
			return gets(p, "no answer is coming", "⚠️")
		},
		"in the queue": func(s *askers, t *testing.T) func(*testing.T) {
			p := s.person(gateway.Say("The first is done."))
			p.Ask(t, "/queue followup")
			p.Send("First.", hangsThen(gateway.Say("The first is done.")))
			s.waitAtWork(t, p, 0)
			p.Send(secret, answer)
			p.Ask(t, "/whoami")
			return gets(p, "Here is your answer", "send it again")
		},
		"in the send": func(s *askers, _ *testing.T) func(*testing.T) {
			p := s.person()
			held := s.bot.HoldOnce("This answer hangs")
			p.Send(secret, gateway.Say("This answer hangs."))
			<-held
			return gets(p, "This answer hangs", "cut off the answer")
		},
	}, func() {
		s.gw.Kill()
		killed.Store(true)
		s.start(t)
	})
}
