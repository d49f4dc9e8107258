package alert_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptrace"
	"strings"
	"testing"
	"time"

	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/entry"
)

var errNoNetwork = errors.New("network is unreachable")

func down(*http.Request, string) (*http.Response, error) { return nil, errNoNetwork }

func TestAnAlertIsKeptUntilItsReceiverTakesIt(t *testing.T) {
	r := newRig(t, "telegram://12345:secret@telegram?chats=7", hook("door"))
	r.answer = func(request *http.Request, _ string) (*http.Response, error) {
		if request.URL.Host != "door.test" {
			return nil, errNoNetwork
		}
		if request.URL.Path == "/signin" {
			return reply(http.StatusOK, "Sign in"), nil
		}
		moved := reply(http.StatusFound, "")
		moved.Header.Set("Location", "/signin")
		return moved, nil
	}
	id := r.neglect(1)[0]
	r.pass(5 * time.Minute)
	status := r.status()
	if status.Receivers[0].Pending != 1 || status.Receivers[1].Pending != 1 || status.Delivering() ||
		strings.Contains(fmt.Sprint(status), "secret") {
		t.Fatalf("the status is %+v", status)
	}
	r.answer = nil
	r.pass(5 * time.Minute)
	wantOnce(t, r.got("api"), id)
	wantOnce(t, r.got("door"), id, "signed checkpoint")
	if ledger.FindCheckpoints(strings.ReplaceAll(r.got("api")[0], `\n`, "\n")) != nil || !r.status().Delivering() {
		t.Errorf("a person was sent a checkpoint, or the status is wrong: %q, %+v", r.got("api"), r.status())
	}
}

// A receiver may refuse one message for several reasons.
func TestNoMessageBlocksAReceiver(t *testing.T) {
	longer := func(n int) func(string) bool { return func(text string) bool { return len(text) > n } }
	for name, c := range map[string]struct {
		status  int
		refuses func(string) bool
	}{
		"1,024 bytes, with 413": {http.StatusRequestEntityTooLarge, longer(1024)},
		"1,024 bytes, with 500": {http.StatusInternalServerError, longer(1024)},
		"160 bytes":             {http.StatusBadRequest, longer(160)},
		"a word":                {http.StatusForbidden, func(text string) bool { return strings.Contains(text, "report 5") }},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, hook("small"))
			r.answer = func(_ *http.Request, text string) (*http.Response, error) {
				if c.refuses(text) {
					return reply(c.status, ""), nil
				}
				return nil, nil //nolint:nilnil // it is taken
			}
			ids := r.neglect(12)
			r.pass(time.Minute)
			if c.refuses(strings.Repeat("x", 1025)) && !c.refuses(strings.Repeat("x", 1024)) {
				wantOnce(t, r.got("small"), ids...)
			}
			r.pass(30 * time.Minute)
			wantOnce(t, r.got("small"), ids...)
		})
	}
}

// A channel that is down fails every reply.
func TestSixtyFailedRepliesAreTwoMessages(t *testing.T) {
	r := newRig(t, hook("phone"))
	for i := range 60 {
		must(t, r.Do(t.Context(), func(tx *writer.Tx) error {
			tx.Append(
				&entry.Entry{Kind: entry.AlertRaised, Alert: entry.AlertUndelivered, Obligor: "main", Conversation: fmt.Sprint("chat-", i)},
			)
			return nil
		}))
		r.pass(time.Second)
	}
	r.pass(2 * time.Minute)
	if len(r.taken) != 2 {
		t.Errorf("got %q", r.got("phone"))
	}
	wantOnce(t, r.got("phone"), "A reply from the agent was not delivered", "59 replies were not delivered")
}

func TestASteadyStreamIsOneMessageAMinute(t *testing.T) {
	r := newRig(t, hook("phone"))
	var ids []string
	for range 120 {
		ids = append(ids, r.neglect(1)...)
		r.pass(5 * time.Second)
	}
	if n := len(r.taken); n > 5+10 {
		t.Errorf("%d messages in ten minutes", n)
	}
	r.pass(2 * time.Minute)
	wantOnce(t, r.got("phone"), ids...)
}

// unanswered is a receiver that takes a message and does not say so.
func (r *rig) unanswered(request *http.Request, text string) (*http.Response, error) {
	httptrace.ContextClientTrace(request.Context()).WroteRequest(httptrace.WroteRequestInfo{})
	r.take(request, text)
	return nil, errors.New("connection reset")
}

func TestAReceiverThatNeverAnswersGetsFewCopies(t *testing.T) {
	r := newRig(t, hook("mute"))
	r.answer = r.unanswered
	r.neglect(1)
	r.pass(time.Hour)
	if n := len(r.taken); n < 2 || n > 4 || r.status().Pending != 1 {
		t.Errorf("%d copies in an hour, and the status is %+v", n, r.status())
	}
	news := r.gate()
	r.pass(6 * time.Minute)
	if last := r.taken[len(r.taken)-1].text; !strings.Contains(last, "wire the deposit") {
		t.Errorf("the gate of %s waits behind the pause: %s", news, last)
	}
}

func TestDecisionsComeFirstAndAreNamed(t *testing.T) {
	r := newRig(t, hook("phone"))
	r.answer = down
	r.neglect(40)
	r.pass(time.Minute)
	r.gate()
	escalated := r.escalate()
	r.answer = nil
	r.pass(5 * time.Minute)
	lines := strings.Split(r.taken[0].text, "\n")
	if !strings.Contains(lines[1], "Your approval is needed") || !strings.Contains(lines[3], "ledgerd approve") ||
		!strings.Contains(lines[6], escalated) {
		t.Errorf("the first message is:\n%s", r.taken[0].text)
	}

	r.taken = nil
	r.pass(24 * time.Hour)
	wantOnce(t, r.got("phone"), "daily digest", "says done, and needs approval", "has asked a question: ", escalated)
}

func TestACorrectedURLGetsWhatWaited(t *testing.T) {
	r := newRig(t, hook("sound"), hook("typo"))
	r.answer = func(request *http.Request, _ string) (*http.Response, error) {
		if request.URL.Host == "typo.test" {
			return reply(http.StatusNotFound, ""), nil
		}
		return nil, nil //nolint:nilnil // it is taken
	}
	waiting := r.neglect(3)
	r.pass(time.Minute)
	r.restart(hook("sound"), hook("mended"))
	r.pass(time.Minute)
	wantOnce(t, r.got("mended"), waiting...)
	wantOnce(t, r.got("sound"), waiting...)

	r.restart(hook("sound"))
	r.neglect(70)
	r.pass(5 * time.Minute)
	r.answer, r.taken = down, nil
	unheard := r.neglect(1)
	r.pass(time.Minute)
	r.answer = nil
	r.restart(hook("sound"), hook("mended"))
	r.pass(2 * time.Minute)
	wantOnce(t, r.got("mended"), unheard...)
	if got := r.got("mended"); len(got) != 1 || strings.Contains(got[0], "alerts") {
		t.Errorf("the receiver that was put back got %q", got)
	}
}
