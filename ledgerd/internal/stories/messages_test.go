package stories

import (
	"cmp"
	"crypto/sha256"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	gotoken "go/token"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/stories/ledgertest"
	"kept/ledgerd/internal/wording"
)

// messagesFile has what a person reads in each of the [scenes], and then the [unscripted] messages.
const messagesFile = "../wording/testdata/messages.txt"

const messagesPreface = `# Every kind of message that Kept sends, as its reader sees it. [Words in brackets] are buttons, and > is what the person did.
# Unless a heading says otherwise, the chat is on Telegram. To write this file anew: go test ./ledgerd/internal/stories -rewrite
`

func TestEveryMessageIsInOneFile(t *testing.T) {
	t.Parallel()
	text, seen := messagesPreface, map[string]bool{}
	for _, s := range scenes {
		text += "\n# " + s.title + "\n" + s.play(t, seen)
	}
	text += "\n# What Kept says without its ledger, to a receiver and then in a chat\n"
	for _, u := range unscripted {
		seen[u.function] = true
		inChat, toReceiver := wording.ChatOn("telegram", false).Write(u.Message), wording.Receiver.Write(u.Message)
		if text += "\n" + toReceiver + "\n"; inChat != toReceiver {
			text += "\n" + inChat + "\n"
		}
	}
	for _, kind := range kindsOfMessage(t) {
		if !seen[kind] {
			t.Errorf("%s has no example of %s; add a scene", messagesFile, kind)
		}
	}
	if flag.Lookup("rewrite").Value.String() == "true" {
		ledgertest.Must(t, os.WriteFile(messagesFile, []byte(text), 0o600))
	}
	want, err := os.ReadFile(messagesFile)
	ledgertest.Must(t, err)
	if string(want) != text {
		t.Errorf("the messages are no longer those of %s; write it anew with -rewrite, and read the difference", messagesFile)
	}
}

// kindsOfMessage reads from the source each kind of alert and of news, and each function of package wording that makes a message.
func kindsOfMessage(t *testing.T) (kinds []string) {
	entries, _ := filepath.Glob("../ledger/entry/*.go")
	words, _ := filepath.Glob("../wording/*.go")
	for _, path := range append(entries, words...) {
		file, err := parser.ParseFile(gotoken.NewFileSet(), path, nil, 0)
		ledgertest.Must(t, err)
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.ValueSpec:
				if kind := fmt.Sprint(n.Type); (kind == "AlertKind" || kind == "News") && n.Values != nil {
					value, _ := strconv.Unquote(n.Values[0].(*ast.BasicLit).Value)
					kinds = append(kinds, kind+" "+value)
				}
			case *ast.FuncDecl:
				if n.Name.IsExported() && n.Recv == nil && n.Type.Results.NumFields() == 1 && fmt.Sprint(n.Type.Results.List[0].Type) == "Message" {
					kinds = append(kinds, n.Name.Name)
				}
			}
			return true
		})
	}
	return kinds
}

// scene is a story of which only Kept's own words are kept.
type scene struct {
	title, settings string
	// agents is "main" if it is empty.
	agents string
	// script is commands, as in a story. "elsewhere" shows the latest alert on the other surfaces too.
	script string
	// alerts are raised before the script, with Text for the words of each. Their own stories show what causes them.
	alerts []entry.Entry
	// shows names the functions of package wording that the scene has an example of, apart from alerts and news.
	shows string
}

var (
	// keptsWords matches what a story says of one of Kept's messages.
	keptsWords = regexp.MustCompile(`(?s)^(?:ALERT at \S+\n\| |CHAT \S+ |EDIT )?(Kept.*)`)
	typed      = regexp.MustCompile(`^(chat|press) (\w+) "?([^"]*)`)
	// forMachines is what no message in a chat may hold.
	forMachines = regexp.MustCompile(`ledgerd [a-z]|openclaw [a-z]|[0-9a-f]{8}-[0-9a-f]{4}|\bentry \d|\b0 [a-z]|%[!sd]|agent:\w+:`)
	namesMain   = regexp.MustCompile(`\bmain\b`)
)

func (s scene) play(t *testing.T, seen map[string]bool) (text string) {
	w := newWorld(t, s.settings)
	defer w.Close()
	w.runRepeated("terse; buttons; stride 1m; gateway start " + cmp.Or(s.agents, "main"))
	for _, e := range s.alerts {
		ledgertest.Must(t, w.Do(t.Context(), func(tx *writer.Tx) error {
			e.Kind, e.Text = entry.AlertRaised, tx.StoreText(string(e.Text))
			tx.Append(&e)
			return nil
		}))
		w.runRepeated("advance 1m")
	}
	text = s.heard(w)
	for line := range strings.Lines(s.script) {
		line = strings.TrimSpace(line)
		if m := typed.FindStringSubmatch(line); m != nil {
			person := map[bool]string{true: "the owner", false: "somebody else"}[m[2] == "owner"]
			text += "\n> " + strings.TrimSpace(person+map[string]string{"chat": " sends /kept ", "press": " taps "}[m[1]]+m[3]) + "\n"
		}
		if line == "elsewhere" {
			text += elsewhere(w)
		} else if line != "" {
			w.runRepeated(line)
			text += s.heard(w)
		}
	}
	w.runRepeated("advance 2m")
	text += s.heard(w)
	w.Look(t, func(snap writer.Snapshot) {
		if w.outbox.Status(snap).Pending > 0 {
			t.Errorf("%s: an alert was not sent", s.title)
		}
		for e := range snap.Entries(ledger.After(0)) {
			seen["AlertKind "+string(e.Alert)] = true
			seen["News "+e.Cause] = seen["News "+e.Cause] || e.Kind == entry.NoticeRaised
		}
	})
	for function := range strings.FieldsSeq(s.shows) {
		seen[function] = true
	}
	// The stories' names for ids become ones that look real.
	return shortName.ReplaceAllStringFunc(text, func(name string) string { return fmt.Sprintf("%.4x", sha256.Sum256([]byte(name))) })
}

// heard returns Kept's messages since it was last called, and checks what must hold for all of them.
func (s scene) heard(w *world) (text string) {
	for _, said := range w.out {
		m := keptsWords.FindStringSubmatch(said)
		if m == nil {
			continue
		}
		if found := forMachines.FindString(m[1]); found != "" || s.agents == "" && namesMain.MatchString(m[1]) {
			w.t.Errorf("%s: this has %q, or names the only agent:\n%s", s.title, found, m[1])
		}
		text += "\n" + strings.ReplaceAll(m[1], "\n| ", "\n") + "\n"
	}
	w.out = []string{text}
	return w.take()
}

func elsewhere(w *world) string {
	w.Look(w.t, func(s writer.Snapshot) {
		e := s.Alert(s.AlertCount())
		m := wording.Alert(s, e, 300)
		whatsApp, slack := wording.ChatOn("whatsapp", false), wording.ChatOn("slack", true)
		w.say("\n# The same on a channel with no buttons\n\n%s", whatsApp.Write(m))
		w.say("\n# On Slack, which has buttons too\n\n%s", slack.Finish(slack.Write(m), false))
		w.say("\n# To a receiver, such as ntfy or mail\n\n%s\n\n# On Telegram again\n", wording.Receiver.Write(m))
	})
	return w.take()
}
