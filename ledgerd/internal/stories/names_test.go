package stories

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"golang.org/x/mod/sumdb/tlog"

	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/proof"
	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/stories/ledgertest"
)

const (
	phone       = "15550100777"
	groupID     = "1009876543210"
	memberID    = "4477009001234"
	directChat  = "agent:main:telegram:direct:+" + phone
	groupChat   = "agent:main:telegram:group:-" + groupID
	inDirect    = " from=+" + phone + " in=" + directChat
	inGroupChat = " from=" + memberID + " chat=-" + groupID
)

func (w *world) play(script string) string {
	for line := range strings.Lines(script) {
		if line = strings.TrimSpace(line); line != "" {
			w.runRepeated(line)
		}
	}
	return w.take()
}

// handedOut returns every receipt and both exports. Each that can be verified has been.
func (w *world) handedOut() string {
	var all bytes.Buffer
	verified := func(write func(*bytes.Buffer) error) {
		var doc bytes.Buffer
		ledgertest.Must(w.t, write(&doc))
		all.Write(doc.Bytes())
		_, err := proof.VerifyFile(&doc, w.Key.Public, nil)
		ledgertest.Must(w.t, err)
	}
	w.Look(w.t, func(s writer.Snapshot) {
		for c := range s.In(view.All) {
			verified(func(doc *bytes.Buffer) error { return proof.WriteReceipt(doc, s.Log, w.Key, c, s.ToolsBehind(c)) })
		}
		verified(func(doc *bytes.Buffer) error { return proof.Export(doc, s.Log, w.Key) })
		ledgertest.Must(w.t, report.CSV(&all, s))
	})
	return all.String()
}

// rowsHolding returns the store's rows that have text in their key or their value.
func (w *world) rowsHolding(text string) (rows []string) {
	w.Look(w.t, func(s writer.Snapshot) {
		for row := range s.Tx.All(store.Tables()) {
			if line := string(row.Table) + " " + row.Key + " " + string(row.Value); strings.Contains(line, text) {
				rows = append(rows, line)
			}
		}
	})
	return rows
}

func (w *world) needListedIn(name, conversation string) {
	w.t.Helper()
	w.Look(w.t, func(s writer.Snapshot) {
		if got := report.Of(s, s.Commitment(w.id(name))).Conversation; got != conversation {
			w.t.Errorf("%s is listed in %s, and not in %s", name, got, conversation)
		}
	})
}

func (w *world) needWhole() {
	w.t.Helper()
	_, err := w.Verify()
	ledgertest.Must(w.t, err)
}

func needTold(t *testing.T, told string, wanted ...string) {
	t.Helper()
	for _, words := range wanted {
		if !strings.Contains(told, words) {
			t.Fatalf("%q is not in:\n%s", words, told)
		}
	}
}

func TestReceiptsAndExportsNameNoChatAndNoPerson(t *testing.T) {
	w := newWorld(t, "[[gate]]\npattern = \"wire\"")
	told := w.play(`
		gateway start main,ops excerpts=yes
		turn t1 main` + inDirect + `; commit t1 task="wire the rent"; tool t1 ok run="pay"; done t1 id=c1 outcome="paid"; end t1 ok reply="It awaits approval."
		chat owner "approve g1" chat=-` + groupID + `
		turn t2 main` + inGroupChat + `; end t2 ok reply="I'll post the agenda in 5 minutes."; delivered t2 failed
		turn t3 main` + inGroupChat + `; commit t3 task="book the hall" deadline=1h; end t3 ok reply="Noted."
		chat ` + memberID + ` "list" chat=-` + groupID + `; chat ` + memberID + ` "extend 1 2h" chat=-` + groupID + `
		turn t4 main` + inDirect + `; job add stretch by=t4 in=3m; end t4 ok reply="I'll remind you in 3 minutes."
		turn t5 main` + inDirect + `; start t5 subagent research; end t5 ok reply="I'll tell you when the research is done."
		task research ok says="Here is the research."
		turn t6 main` + inDirect + `; end t6 ok reply="I'll send the figures in 2 minutes."
		stride 30s; advance 2m; answer all "The figures: 7. [[kept: done]]"
		advance 4m`)
	needTold(t, told, "operator approved gate g1", "now due", "its scheduled job", "its sub-agent", "main in "+directChat)

	handedOut := w.handedOut()
	needTold(t, handedOut, "wire the rent", `"tools"`, `"actor":"chat:member"`, `"kind":"subagent"`, `"session":"~`)
	for line := range strings.Lines(handedOut) {
		for _, private := range []string{phone, groupID, memberID, "telegram", ":subagent:"} {
			if strings.Contains(line, private) {
				t.Errorf("%s is handed out in %s", private, line)
			}
		}
	}

	ledgertest.Must(t, view.Rebuild(t.Context(), w.Store, func(float64) {}))
	w.needListedIn("c1", directChat)
	w.Look(t, func(s writer.Snapshot) {
		inGroup := func(l report.Line) bool { return l.Conversation == groupChat }
		if !slices.ContainsFunc(report.Log(s, report.LogFilter{Kind: "turn"}).Entries, inGroup) {
			t.Error("the log does not show the group's name")
		}
	})
	w.needWhole()
}

func TestANameIsErasedWithTheLastWorkOfItsConversation(t *testing.T) {
	w := newWorld(t, "")
	w.play(`
		gateway start main
		turn t1 main` + inDirect + `; end t1 ok reply="I'll send the diagnosis in 1 minute."
		turn t2 main` + inDirect + `; commit t2 task="book the scan" deadline=2m; end t2 ok reply="Noted."
		turn t3 main` + inGroupChat + `; end t3 ok reply="I'll post the agenda in 50 minutes."
		advance 1m; answer all "It is a cold. [[kept: done]]"
		erase c1`)
	w.needListedIn("c1", ledger.ErasedText)
	w.needListedIn("c2", directChat)

	// Live work is woken in its conversation, even once it is erased itself.
	needTold(t, w.play("erase c2; advance 1m"), "main in "+directChat)
	w.play(`answer all "It is booked. [[kept: done]]"`)

	// So is what a running turn goes on to promise.
	needTold(t, w.play(`
		turn t4 main`+inDirect+`; erase c2; end t4 ok reply="I'll send the bill in 1 minute."
		advance 1m; answer all "It is 7 euros. [[kept: done]]"`), "main in "+directChat)
	w.Look(t, func(s writer.Snapshot) {
		if !work.NameKept(s, s.Commitment(w.id("c2")).Last) {
			t.Error("the name is said to be gone")
		}
	})

	w.play("erase c4")
	if rows := w.rowsHolding(phone); rows != nil {
		t.Errorf("the phone number is still in %q", rows)
	}
	ledgertest.Must(t, filepath.WalkDir(string(w.Dir), func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(phone)) { // a directory has none
			t.Errorf("the phone number is still in %s", path)
		}
		return err
	}))
	w.needListedIn("c3", groupChat)
	w.needWhole()

	// The person writes again. That brings the name back for the new work alone.
	w.play(`turn t5 main` + inDirect + `; end t5 ok reply="I'll call the lab in 1 hour."`)
	w.needListedIn("c5", directChat)
	w.Look(t, func(s writer.Snapshot) {
		if work.NameKept(s, s.Commitment(w.id("c2")).Last) {
			t.Error("the erased work has its name back")
		}
	})
	w.needWhole()
	w.handedOut()
}

func TestWorkThatWasOpenedBeforeFormat3GoesOnInItsConversation(t *testing.T) {
	w := newWorld(t, "")
	opened := &entry.Entry{
		V: 1, Seq: 1, At: w.Now(), Kind: entry.Opened, Commitment: uuid.NewString(), Actor: "main", Gateway: "gw",
		Conversation: groupChat, Origin: entry.FromSelf, Obligor: "main", Requester: "main", Deadline: w.Now().Add(time.Minute),
	}
	ledgertest.Must(t, store.Update(t.Context(), w.Store, func(tx *store.Tx) error {
		log := ledger.Log{Tx: tx}
		opened.Text = log.StoreText("post the agenda")
		leaf, err := opened.Encode()
		tree, nodes := log.Tree().Grow(tlog.RecordHash(leaf))
		tx.PutRaw(store.Entries, store.Number(1), leaf)
		tx.Put(store.Hashes, store.Number(1), nodes)
		tx.Put(store.Meta, "head", tree)
		return err
	}))
	ledgertest.Must(t, view.Rebuild(t.Context(), w.Store, func(float64) {}))

	told := w.play(`gateway start main; turn t1 main` + inGroupChat + `; prompt t1; end t1 ok reply="Hello."
		advance 1m; answer all "The agenda: lunch. [[kept: done]]"`)
	needTold(t, told, "post the agenda", "CHAT -"+groupID+": The agenda: lunch.", "commitment.fulfilled")
	w.Look(t, func(s writer.Snapshot) {
		for row := range s.Tx.Rows(store.Entries, ledger.After(1)) {
			if bytes.Contains(row.Value, []byte(groupID)) {
				t.Errorf("a new entry names the group: %s", row.Value)
			}
		}
	})
	w.play("erase c1")
	w.Look(t, func(s writer.Snapshot) {
		if !work.NameKept(s, s.Commitment(w.id("c1")).Last) {
			t.Error("the name is said to be gone, though the first entry holds it")
		}
	})
	w.needWhole()
	w.handedOut()
}

func TestEraseTakesTheNameFromJobsAndCasesToo(t *testing.T) {
	w := newWorld(t, "")
	w.play(`
		gateway start main
		turn t1 main` + inDirect + `; start t1 subagent research; end t1 ok reply="I'll tell you when the research is done."
		task research ok says="Here is the research."
		turn t2 main` + inDirect + `; open_case t2 description="renew the lease"; end t2 ok reply="Noted."
		advance 1m`)
	var ids []string
	w.Look(t, func(s writer.Snapshot) { ids = slices.Collect(s.IDs(view.All.Range())) })
	for _, id := range ids {
		w.play("operator cancel " + id + "; advance 1m; answer all NO_REPLY; erase " + id)
	}
	for _, private := range []string{phone, ":subagent:"} {
		if rows := w.rowsHolding(private); rows != nil {
			t.Errorf("%s is still in %q", private, rows)
		}
	}
	w.needWhole()
}

func TestTheNameOfAChatWithNoWorkIsErasedByItsEntry(t *testing.T) {
	w := newWorld(t, "")
	w.play("gateway start main; turn t1 main" + inDirect + `; end t1 ok reply="Hello."`)
	if w.rowsHolding(phone) == nil {
		t.Fatal("the name was never stored")
	}
	ledgertest.Must(t, work.EraseEntry(t.Context(), w.Writer, w.size()))
	if rows := w.rowsHolding(phone); rows != nil {
		t.Errorf("the phone number is still in %q", rows)
	}
	w.needWhole()
	w.handedOut()
}

func TestVerifyNoticesANameThatWasChangedOrLost(t *testing.T) {
	for want, damage := range map[string]func(tx *store.Tx, row store.Row){
		"was altered": func(tx *store.Tx, row store.Row) {
			tx.PutRaw(store.Texts, row.Key, bytes.ReplaceAll(row.Value, []byte(phone), []byte(memberID)))
		},
		"is missing": func(tx *store.Tx, row store.Row) { tx.Delete(store.Texts, row.Key) },
	} {
		w := newWorld(t, "")
		w.play("gateway start main; turn t1 main" + inDirect + `; end t1 ok reply="I'll call the lab in 1 hour."`)
		ledgertest.Must(t, store.Update(t.Context(), w.Store, func(tx *store.Tx) error {
			for row := range tx.Rows(store.Texts, store.Under("name/")) {
				damage(tx, row)
			}
			return nil
		}))
		if _, err := w.Verify(); err == nil || !strings.Contains(err.Error(), "a name that entry") || !strings.Contains(err.Error(), want) {
			t.Errorf("of a name that %s, verify says: %v", want, err)
		}
	}
}
