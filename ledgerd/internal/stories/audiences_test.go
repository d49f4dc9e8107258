package stories

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kept/ledgerd/internal/serve/tool"
	"kept/ledgerd/internal/stories/ledgertest"
)

// chats is the chats, by name. Ann's, Bob's and the owner's share the main session, and so do two groups. Two more share another.
var chats = map[string]string{
	"ann": "from=ann", "bob": "from=bob", "owner": "from=owner",
	"-1": "from=ann chat=-1", "-2": "from=bob chat=-2 in=agent:a:main", "-3": "from=owner chat=-3 in=agent:a:main",
	"-4": "from=ann chat=-4 in=agent:a:team", "-5": "from=bob chat=-5 in=agent:a:team",
}

// In a deed, {T} is the turn, {SECRET} is words that name the chat in which they are said, and {CALL} is how the call
// arrives. The rest is as in [moves].
var deeds = strings.Split(`commit {T} task={SECRET} deadline={5s|5s|2m} {CALL}
commit {T} task={SECRET} deadline=2m; checkpoint {T} note={SECRET}
commit {T} task={SECRET} deadline=2m; {block {T} reason={SECRET} blockedUntil=reply|delegate {T} reason={SECRET} toAgent=b|done {T} outcome={SECRET}}
{queue {T} queueName=q|create_workitem {T} deadline=20s assignee={a|b}} description={SECRET}
commit {T} task=mine channelId={q|work/a} {CALL}
recall {T} query=secret {CALL}
recall {T} query=secret {CALL}
status {T} {CALL}
status {T} {CALL}
status {T} id={C} {CALL}
checkpoint {T} note=more {CALL}`, "\n")

var (
	secret   = regexp.MustCompile(`secret\d+of(-?\w+?)x`)
	sentLine = regexp.MustCompile(`^CHAT (\S+): `)
)

// eavesdropper reads all that Kept gives to each chat. It knows a secret's chat from the secret itself.
type eavesdropper struct {
	*world
	dice      *rand.Rand
	history   []string
	heard     map[string]bool // the ways by which some chat got its own words
	seenWakes map[string]bool // the wake-ups that have been looked at
}

func (e *eavesdropper) hear(way, chat, text string) {
	for _, said := range secret.FindAllStringSubmatch(text, -1) {
		if said[1] != chat && chat != "owner" {
			e.t.Fatalf("%s reached %s by %s:\n%s\nafter:\n%s", said[0], chat, way, text, strings.Join(e.history, "\n"))
		}
		e.heard[way] = e.heard[way] || chat != "owner"
	}
}

// do runs a command whose answer is read in a chat. What Kept sends meanwhile goes wherever it is addressed.
func (e *eavesdropper) do(way, chat, command string) {
	e.history = append(e.history, command)
	e.terse = way != "a tool"
	if err := e.dispatch(e.parse(command)); err != nil {
		e.say("%v", err)
	}
	e.terse = true
	e.settle()
	for _, line := range e.out {
		switch sent := sentLine.FindStringSubmatch(line); {
		case sent != nil:
			e.hear("a notice", sent[1], line)
		case !strings.HasPrefix(line, "ALERT"): // which is the operator's
			e.hear(way, chat, line)
		}
	}
	e.out = nil
}

func (e *eavesdropper) fill(line, turn, chat string) string {
	line = strings.ReplaceAll(line, "{CALL}", `typed={a|a|whoever} late={""|""|yes|yes|end|lost}`)
	for choice.MatchString(line) {
		line = choice.ReplaceAllStringFunc(line, func(braced string) string {
			switch braced {
			case "{T}":
				return turn
			case "{C}":
				return fmt.Sprint("c", max(1, e.counts["c"]-e.dice.IntN(4)))
			case "{SECRET}":
				return fmt.Sprintf("secret%dof%sx", len(e.history), chat)
			}
			return pickOne(e.dice, strings.Split(strings.Trim(braced, "{}"), "|")...)
		})
	}
	return line
}

// turn plays a turn that is read in chat. It may be left running, with its last call's end still on the way.
func (e *eavesdropper) turn(name, start, chat string) {
	e.do("a prompt", chat, "turn "+name+" "+start)
	if e.turns[name] == nil {
		return
	}
	e.hear("a prompt", chat, e.turns[name].injected)
	deed := pickOne(e.dice, deeds...)
	if len(e.delayed) > 0 && e.dice.IntN(2) == 0 { // a slow daemon gets equal calls from two chats
		deed = "recall {T} query=secret typed=a late={yes|lost|end}"
	}
	for command := range strings.SplitSeq(e.fill(deed, name, chat), "; ") {
		e.do("a tool", chat, command)
	}
	if len(e.delayed) == 0 || e.dice.IntN(3) == 0 {
		e.catchUp()
		e.do("a reply", chat, e.fill(`end {T} ok reply={Fine.|"I'll send you the {SECRET} in 5 seconds."|""}`, name, chat))
	}
}

// wakeUps looks at each new wake-up whose answer goes to a chat, and runs some.
func (e *eavesdropper) wakeUps() {
	for _, id := range e.gateway.holding {
		wake := e.wakes[id]
		if e.seenWakes[id] || wake.Audience == nil {
			continue
		}
		e.seenWakes[id] = true
		chat, _ := e.gateway.resolve(*wake.Audience).Parts()
		e.hear("a wake-up", chat, wake.Message)
		if e.dice.IntN(2) == 0 {
			e.turn(fmt.Sprint("woken", len(e.history)), id, chat)
		}
	}
}

// resources reads what any turn's MCP client can, with no announcement.
func (e *eavesdropper) resources() {
	by, err := tool.Claim("a", "")
	ledgertest.Must(e.t, err)
	owed, err := e.Tools.Commitments(e.t.Context(), by)
	ledgertest.Must(e.t, err)
	channels, err := e.Tools.Channels(e.t.Context(), by, 0)
	ledgertest.Must(e.t, err)
	e.hear("a resource", "any chat", fmt.Sprint(owed, channels))
}

func TestNoWordsReachAChatOutsideTheirAudience(t *testing.T) {
	heard, names := map[string]bool{}, slices.Sorted(maps.Keys(chats))
	for seed := range *seeds {
		e := &eavesdropper{world: newWorld(t, propertySettings), dice: rand.New(rand.NewPCG(uint64(seed), 2)), heard: heard, seenWakes: map[string]bool{}}
		e.do("", "", "gateway start a,b")
		for round := range 70 {
			chat := pickOne(e.dice, names...)
			e.turn(fmt.Sprint("t", round), "a "+chats[chat], chat)
			person, where, _ := strings.Cut(strings.TrimPrefix(chats[chat], "from="), " ")
			typed := e.withIDs(e.fill(`{""|""|today|"show {C}"|"extend {C} 2m"|done}`, "", chat))
			e.do("/kept", chat, fmt.Sprintf("chat %s %s agent=a %s", person, typed, where))
			e.do("", "", pickOne(e.dice, "advance 1s", "advance 1s", "advance 6s"))
			e.wakeUps()
			e.resources()
		}
		e.Close()
	}
	for _, way := range []string{"a prompt", "a tool", "/kept", "a wake-up", "a notice"} {
		if !heard[way] {
			t.Errorf("no chat ever got its own words by %s", way)
		}
	}
}
