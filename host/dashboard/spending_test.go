package dashboard

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"kept/guest/wire"
)

// spend reports three weeks of twelve agents. Today main goes far over its budget, and ops has used nothing for ten days.
func (s *site) spend() {
	s.t.Helper()
	var events []wire.Event
	used := func(agent, model string, daysAgo int, usage wire.Usage) {
		events = append(events, wire.Event{
			Kind: wire.ModelUsed, Agent: agent, Turn: uuid.NewString(), At: time.Now().AddDate(0, 0, -daysAgo).UnixMilli(),
			Usage: &usage, Seen: wire.Seen{Model: model},
		})
	}
	for i, agent := range strings.Fields("billing calendar coder editor garden home mail research shopping travel") {
		for day := i % 3; day < 21; day += 1 + i%4 {
			size := float64(1 + (i*7+day*5)%11)
			used(agent, []string{"anthropic/claude-sonnet-4-5", "openai/gpt-5-mini"}[i%2], day,
				wire.Usage{Input: 21_000 * size, Output: 900 * size, USD: 0.07 * size, For: []string{"", "", "heartbeat"}[i%3]})
		}
	}
	used("ops", "<b>local</b>/model", 10, wire.Usage{Input: 5000, USD: 0.25})
	used("main", "anthropic/claude-opus-4-5", 0, wire.Usage{Input: 1_200_000, USD: 10.5})
	used("main", "anthropic/claude-opus-4-5", 0, wire.Usage{Input: 40_000, USD: 0.5, For: "wake"})
	s.report(events...)
}

const sortedRows = `[...document.querySelectorAll('#by-%s tbody tr')].map(r => [...r.cells].map(c => c.textContent.trim()).join('|')).sort().join('\n')`

func TestSpendingIsThatOfTheCLI(t *testing.T) {
	s := newSite(t)
	s.agent.Call(t, "casehub_status", object{"agentId": "idle"})
	s.spend()
	b := s.signIn(touch)
	b.do("click", "#menu >> text=Spending")
	columns := regexp.MustCompile(`  +`)
	for _, period := range []string{"7 days", "All"} {
		b.do("click", ".tabs >> text="+period)
		b.see(".tabs [aria-current]", period)
		command := strings.Fields(b.do("innerText", "#key code"))[1:]
		for _, by := range []string{"agent", "model", "routine", "day"} {
			table, rest, _ := strings.Cut(s.Run(t, append(command, "--by", by)...), "\nIn all")
			_, rows, _ := strings.Cut(columns.ReplaceAllString(table, "|"), "\n")
			b.want(fmt.Sprintf(sortedRows, by), strings.Join(slices.Sorted(strings.SplitSeq(rows, "\n")), "\n"))
			lines := strings.Split(strings.TrimSpace(rest), "\n")
			total := strings.Fields(lines[0])
			b.see("#total", total[1]+" in all, for "+total[0]+" tokens")
			b.want("document.querySelectorAll('.budget').length", fmt.Sprint(len(lines[1:])))
			for _, budget := range lines[1:] {
				b.see(".budget", budget)
			}
		}
	}
	b.see("#by-agent tbody tr:first-child", "main") // the dearest, though others used more tokens
	b.see(".budget.bad", "$11.00 of $5.00")
	b.see(".budget", "ops has $5.00 left")
	b.see(".budget", "idle has $5.00 left")

	b.do("click", ".tabs >> text=7 days")
	b.see(".tabs [aria-current]", "7 days")
	b.do("tap", ".chart g:last-of-type")
	b.see(".readout", time.Now().Format("2 Jan")+": ")
	b.do("click", "text=Lift the hold")
	b.confirm()
	b.gone(".budget a")
}

func TestTwelveAgentsFitTwoScreens(t *testing.T) {
	s := newSite(t)
	s.spend()
	b := s.signIn(touch)
	b.do("goto", b.home+"agents")
	b.want("document.querySelectorAll('.agent').length + ' ' + (document.body.scrollHeight < 2 * innerHeight)", "12 true")
	b.do("tap", "#agent-travel > summary")
	b.see("#agent-travel .legend", "Kept")
}
