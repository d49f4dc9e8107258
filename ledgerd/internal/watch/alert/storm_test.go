package alert_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"kept/host/testbed"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

// raised is an alert that the ledger has held at some time.
type raised struct {
	names    []string // its commitment's id and its gate's
	decision bool
	at       time.Time
}

// storm is two receivers, and all that goes wrong with them and with the daemon.
type storm struct {
	*rig
	dice   *rand.Rand
	urls   []string
	moods  map[byte]string // by the first letter of a receiver's host
	raised map[string]raised
	seen   int64
	counts map[string]int
}

var moods = []string{"well", "well", "well", "down", "busy", "redirects", "small", "tiny", "mute", "kills"}

func (s *storm) answerByMood(request *http.Request, text string) (*http.Response, error) {
	slot := request.URL.Host[0]
	switch mood := s.moods[slot]; {
	case mood == "down":
		return nil, errNoNetwork
	case mood == "busy":
		return reply(http.StatusServiceUnavailable, ""), nil
	case mood == "redirects":
		return reply(http.StatusFound, ""), nil
	case mood == "small" && len(text) > 1024, mood == "tiny" && len(text) > 300:
		return reply(http.StatusRequestEntityTooLarge, ""), nil
	case mood == "kills": // the daemon dies before it hears that the message arrived
		s.moods[slot] = "well"
		s.counts["kills in mid-send"]++
		s.take(request, text)
		s.kill()
		return nil, errNoNetwork
	case mood == "mute":
		return s.unanswered(request, text)
	}
	return nil, nil //nolint:nilnil // it is taken
}

// run lets time pass, starts the daemon again if it was killed, and notes the alerts that are new.
func (s *storm) run(d time.Duration) {
	if s.pass(d); s.running.Err() != nil {
		s.restart(s.urls...)
	}
	s.look(func(snap writer.Snapshot) {
		for ; s.seen < snap.AlertCount(); s.seen++ {
			e := snap.Alert(s.seen + 1)
			if _, known := s.raised[e.Commitment]; known || e.Commitment == "" {
				continue
			}
			alert := raised{names: []string{e.Commitment[:8]}, decision: e.Alert != entry.AlertExpired, at: e.At}
			if e.Alert == entry.AlertGate {
				alert.names = append(alert.names, snap.Entry(e.Prev).Gate[:8])
			}
			s.raised[e.Commitment] = alert
		}
	})
}

func (s *storm) round(file *[]byte) {
	s.neglect([]int{1, 2, 5, 12, 70}[s.dice.IntN(5)])
	for range s.dice.IntN(3) {
		[]func() string{s.gate, s.escalate}[s.dice.IntN(2)]()
	}
	slot := s.dice.IntN(2)
	s.moods['a'+byte(slot)] = moods[s.dice.IntN(len(moods))]
	s.run(time.Duration(3+s.dice.IntN(90)) * time.Second)
	switch s.dice.IntN(8) {
	case 0, 1:
		*file = s.backUp()
	case 2:
		s.counts["restores"]++
		s.restore(*file)
		s.seen = 0
		*file = s.backUp()
	case 3:
		s.counts["restarts"]++
		s.restart(s.urls...)
	case 4:
		s.counts["URL changes"]++
		s.urls[slot] = hook(fmt.Sprintf("%c%d", 'a'+slot, s.dice.IntN(3)))
		s.restart(s.urls...)
	}
}

var countedIn = regexp.MustCompile(`…and (\d+) more`)

func TestAThousandAlertsInAStorm(t *testing.T) {
	testbed.Slow(t)
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s := &storm{dice: rand.New(rand.NewPCG(seed, 15)), urls: []string{hook("a0"), hook("b0")}}
			s.rig, s.moods, s.raised, s.counts = newRig(t, s.urls...), map[byte]string{}, map[string]raised{}, map[string]int{}
			s.answer = s.answerByMood
			for file := s.backUp(); len(s.raised) < 1000; {
				s.round(&file)
			}
			clear(s.moods)
			s.run(time.Hour)
			s.run(6 * time.Hour)
			if s.status().Pending != 0 || len(s.counts) != 4 {
				t.Fatalf("the status is %+v after %v", s.status(), s.counts)
			}
			s.judge()
		})
	}
}

func (s *storm) judge() {
	var unnamed []raised
	namings, most := 0, 0
	for _, alert := range s.raised {
		copies := map[byte]int{}
		for _, m := range s.taken {
			if slices.ContainsFunc(alert.names, func(name string) bool { return strings.Contains(m.text, name) }) {
				copies[m.host[0]]++
			}
		}
		namings, most = namings+copies['a']+copies['b'], max(most, copies['a'], copies['b'])
		if len(copies) == 0 && alert.decision {
			s.t.Errorf("nobody was told of the decision %v by name", alert.names)
		} else if len(copies) == 0 {
			unnamed = append(unnamed, alert)
		}
	}
	named := len(s.raised) - len(unnamed)

	// Each of the others takes one place in a count that a receiver took after it was raised.
	slices.SortFunc(unnamed, func(a, b raised) int { return a.at.Compare(b.at) })
	for _, m := range s.taken {
		if found := countedIn.FindStringSubmatch(m.text); found != nil {
			for n, _ := strconv.Atoi(found[1]); n > 0 && len(unnamed) > 0 && !unnamed[0].at.After(m.at); n-- {
				unnamed = unnamed[1:]
			}
		}
	}
	each := float64(namings) / float64(2*named)
	if len(unnamed) > 0 || most > 8 || each > 2 {
		s.t.Errorf(
			"%d alerts were neither named nor counted; a receiver got %d copies of one, and %.2f on average",
			len(unnamed),
			most,
			each,
		)
	}
	s.t.Logf(
		"%d alerts, %d named, in %d messages; at most %d copies, %.2f on average; %v",
		len(s.raised),
		named,
		len(s.taken),
		most,
		each,
		s.counts,
	)
}
