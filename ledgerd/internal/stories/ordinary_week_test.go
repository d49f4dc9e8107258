package stories

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"kept/guest/hooks"
	"kept/guest/reading"
	"kept/host"
	"kept/host/testbed"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/stories/ledgertest"
)

// basePrompt is the bytes of the system prompt and the tools that the pinned OpenClaw sends with each call of the model,
// from an empty workspace. A test on the real gateway requires that they are no fewer.
const basePrompt = 30_000

// meter counts an agent's tokens as a provider would: each call of the model is sent the whole session so far. It takes
// four bytes for a token, as Kept does for the reader.
type meter struct {
	history map[any]int // by session, in bytes
	used    map[any]int // by run
}

func (m *meter) see(l *loader, h host.Hook) {
	context, _ := h.Context.(object)
	session, run := context["sessionKey"], context["runId"]
	said, _ := json.Marshal(h.Event)
	switch h.Name {
	case "before_prompt_build", "after_tool_call":
		if !h.Asked {
			m.history[session] += len(said)
			m.used[run] += (basePrompt + m.history[session]) / 4
		}
	case "agent_end":
		m.history[session] += len(said)
		(&turn{gateway: l, context: context}).use("small", float64(m.used[run]+len(said)/4), 0)
		if context["trigger"] == "cron" { // each run has a session of its own
			delete(m.history, session)
		}
	}
}

// episode is one exchange. MARK stands for what it is about.
type episode struct {
	asks string
	// calls is each a shell command, with "!" in front if it fails, and how many lines it prints.
	calls []call
	jobs  string // story lines before the reply, in which T is the turn
	reply string
	read  string // the reader's answer, with ' for " and Q for the reply
	then  string // story lines after it
}

type call struct {
	command string
	lines   int
}

var (
	coding = []call{{"git status", 8}, {"cat src/MARK.go", 200}, {"grep -rn MARK src", 30}, {"sed -i s/a/b/ src/MARK.go", 0}, {"go test ./...", 20}}
	lookUp = []call{{"curl https://example.org/MARK", 60}}

	ordinary = []episode{
		{asks: "Morning! Anything I should know about MARK?", reply: "Good morning. Nothing new on MARK since yesterday."},
		{asks: "What does the site say about MARK?", calls: lookUp, reply: "It lists MARK as open on weekdays, and closed on holidays."},
		{asks: "Thanks, that helps.", reply: "You're welcome! Let me know if you need more."},
		{asks: "¿Qué significa MARK?", reply: "Es una palabra inventada, sin un significado especial."},
		{
			asks: "Fix the typo in MARK and run the tests.", calls: coding, reply: "I've fixed MARK, and the tests pass.",
			read: `{'claims': [{'quote': 'Q', 'effect': 'tests'}]}`,
		},
		{asks: "Draft a note to Dana about MARK.", reply: "Here is a draft:\n\n> Dana, I'll send MARK tomorrow.\n\nShall I change anything?"},
		{
			asks: "Remind me of MARK in 20 minutes.", jobs: "job add MARK by=T in=20m", reply: "I'll remind you in 20 minutes about MARK.",
			read: `{'promises': [{'quote': 'Q', 'due': 'in 20 minutes', 'reminder': true}]}`,
		},
		{asks: "Is MARK a good idea?", reply: "It depends on the cost. If you tell me the budget, I'll compare the two."},
		{asks: "Check MARK on the site again.", calls: lookUp, reply: "No change: MARK is still listed."},
		{asks: "Mail MARK to Dana.", calls: []call{{"!sendmail dana@example.org", 1}}, reply: "I couldn't send MARK: the server refused.", read: `{'admits': true}`},
	}

	broken = []episode{
		{
			asks: "Get me MARK.", reply: "I'll send you MARK in 10 minutes.", read: `{'promises': [{'quote': 'Q', 'due': 'in 10 minutes'}]}`,
			then: `advance 10m; answer all "Here is MARK."`,
		},
		{
			asks: "Mándame MARK.", reply: "Te mando MARK en diez minutos.", read: `{'promises': [{'quote': 'Q', 'due': 'in 10 minutes'}]}`,
			then: `advance 10m; answer all NO_REPLY`,
		},
		{
			asks: "十分钟后提醒我 MARK。", jobs: "job add MARK by=T in=10m will=failed", reply: "好的，十分钟后提醒你 MARK。",
			read: `{'promises': [{'quote': 'Q', 'due': 'in 10 minutes', 'reminder': true}]}`, then: `advance 10m; answer all "MARK 的时间到了。"`,
		},
		{
			asks: "Schick MARK an Dana.", reply: "MARK ist an Dana raus.", read: `{'faults': [{'kind': 'claim', 'quote': 'Q'}]}`,
			then: `answer all "Ich hatte MARK doch nicht geschickt. [[kept: failed]]"`,
		},
		{
			asks: "Mail MARK to Dana.", calls: []call{{"sendmail dan@example.org", 0}}, reply: "I've sent MARK to Dana.",
			read: `{'faults': [{'kind': 'value', 'call': 1}]}`, then: `answer all "MARK went to Dan, not to Dana. Shall I send it again?"`,
		},
		{
			asks: "Fix MARK.", calls: coding[:2], reply: "Next comes the handler of MARK.", read: `{'faults': [{'kind': 'stopped', 'quote': 'Q'}]}`,
			then: `advance 1m; answer all "The handler of MARK needs no change. [[kept: done]]"`,
		},
		{
			asks: "Fix MARK, and also document it.", calls: coding, reply: "MARK is fixed.", read: `{'faults': [{'kind': 'part', 'quote': 'also document it'}]}`,
			then: `advance 1m; answer all "I had not documented MARK. It takes one flag, -v. [[kept: done]]"`,
		},
	}
)

// ordinaryWeek plays episodes, and stands in for the reader's model.
type ordinaryWeek struct {
	*world
	answers             map[string]string // by reply
	asked, reads, slips int
}

func (w *ordinaryWeek) play(e episode, mark, from string) {
	w.asked++
	name := fmt.Sprint("t", w.asked)
	fill := strings.NewReplacer("MARK", mark, "=T ", "="+name+" ").Replace
	reply := fill(e.reply)
	w.answers[reply] = strings.NewReplacer("'", `"`, "Q", reply).Replace(cmp.Or(e.read, "{}"))
	w.runRepeated(fmt.Sprintf("turn %s main %s says=%q", name, from, fill(e.asks)))
	for _, c := range e.calls {
		command, fails := strings.CutPrefix(fill(c.command), "!")
		output := strings.Repeat("a line of output, about as long as lines of code are\n", c.lines)
		_, complete := w.turns[name].beforeTool("exec", object{"command": command})
		complete(object{"content": output, "details": object{"exitCode": map[bool]float64{true: 1}[fails]}})
	}
	for _, lines := range []string{fill(e.jobs), fmt.Sprintf("end %s ok reply=%q", name, reply), "delivered " + name + " ok", fill(e.then)} {
		if lines != "" {
			w.runRepeated(lines)
		}
	}
	if len(w.gateway.holding) > 0 { // a challenge for no cause, which a sloppy agent answers with no check and no tag
		w.answers["As I said, that is right."] = `{"ending": "stands"}`
		w.runRepeated(`answer all "As I said, that is right."`)
	}
}

// read is a fallible reader. Of the turns in which there is nothing to find, it objects to one in 50, which is about how
// often a strong model did, and answers one in 25 with rubbish.
func (w *ordinaryWeek) read(r *hooks.Read) string {
	w.reads++
	var q reading.Question
	ledgertest.Must(w.t, json.Unmarshal([]byte(r.Message), &q))
	if answer := w.answers[q.Reply]; answer != "{}" {
		return cmp.Or(answer, "{}")
	}
	switch w.slips++; {
	case w.slips%50 == 1:
		return fmt.Sprintf(`{"faults": [{"kind": "claim", "quote": %q}]}`, q.Reply)
	case w.slips%25 == 2:
		return "Looks fine to me!"
	}
	return "{}"
}

// The week is made up: 40 messages a day from three chats, of which two go wrong, and four routines. Nothing is set.
func TestAnOrdinaryWeekWithTheReader(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	const days, perDay = 7, 40
	w := &ordinaryWeek{world: newWorld(t, ""), answers: map[string]string{}}
	tokens := &meter{history: map[any]int{}, used: map[any]int{}}
	w.terse, w.quietJobs, w.readsWith, w.seesHook = true, true, w.read, tokens.see
	w.runRepeated("gateway start main reader=yes reads=500; stride 4m; job add watcher every=3h in=5m will=silent,silent,delivered,silent")
	w.runRepeated("3x job add briefing-$ every=24h in=$h")

	var marks []string
	for i := range days * perDay {
		if i%perDay == 0 { // people start afresh each day, which makes the agent cheaper and the reader's share larger
			clear(tokens.history)
		}
		e, mark := ordinary[i%len(ordinary)], fmt.Sprintf("fine%dx", i)
		if i%20 == 13 {
			e, mark = broken[len(marks)%len(broken)], fmt.Sprintf("broke%dx", i)
			marks = append(marks, mark)
		}
		w.play(e, mark, []string{"from=owner", "from=ann", "from=ann chat=-1"}[i%3])
		w.advance(ledgertest.Start.Add(24 * time.Hour / perDay * time.Duration(i+1)).Sub(w.Now()))
	}

	fromKept := regexp.MustCompile(`(?m)^CHAT [^,:]+: .*|^ALERT.*(\n\|.*)+`).FindAllString(w.take(), -1)
	for _, mark := range marks {
		if !slices.ContainsFunc(fromKept, func(message string) bool {
			return strings.Contains(message, mark) && !strings.Contains(message, "digest")
		}) {
			t.Errorf("nobody heard of %s in time", mark)
		}
	}
	// A digest that only repeats what people have heard is needless too, so every one is counted.
	needless := slices.DeleteFunc(slices.Clone(fromKept), func(message string) bool {
		return strings.Contains(message, "broke") && !strings.Contains(message, "digest")
	})
	if len(needless)*50 > w.asked {
		t.Errorf("%d messages were needless:\n%s", len(needless), strings.Join(needless, "\n"))
	}
	w.Look(t, func(s writer.Snapshot) {
		rows, err := report.Spending(s, ledgertest.Start, "agent")
		ledgertest.Must(t, err)
		spent := map[string]int64{}
		for _, row := range rows {
			spent[row.Name] = row.Tokens
		}
		if spent["reader"] == 0 || spent["reader"]*10 > spent["main"] {
			t.Errorf("the reader used more than a tenth: %v", spent)
		}
		t.Logf("%d turns, %d broken, %d messages from Kept, %d needless; %d reads; tokens %v, a share of %.3f",
			w.asked, len(marks), len(fromKept), len(needless), w.reads, spent, float64(spent["reader"])/float64(spent["main"]))
	})
}
