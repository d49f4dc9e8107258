package ledger

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"iter"
	"strings"

	"github.com/google/uuid"

	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

// Names go into the log as stand-ins, and come out of it as names. Each name has two rows among the texts: one gives
// the name for its stand-in, and the other the stand-in for its name. No key of the ledger is involved, so a lost key
// loses no name, and daemons that share a store agree.
const (
	nameRows    = "name/"
	standInRows = "stand-in/"
)

// storedName is the row of a stand-in.
type storedName struct {
	entry.Text
	// Within is the conversation in which a session or a run was seen. Its name is erased with that conversation's.
	Within string `json:"within,omitempty"`
}

func standInKey(name, within string) string {
	return fmt.Sprintf("%s%x", standInRows, sha256.Sum256([]byte(store.Key(within, name))))
}

// encodeConcealed returns e's bytes as they are stored. An entry is large, so the stand-ins go into e itself for that long.
func (l Log) encodeConcealed(e *entry.Entry) ([]byte, error) {
	conversation, session, run, job := e.Conversation, e.Session, e.Run, e.Job
	defer func() { e.Conversation, e.Session, e.Run, e.Job = conversation, session, run, job }()
	if !entry.NamesNobody(e.Conversation) {
		e.Conversation = l.storeName(e.Conversation, "")
	}
	e.Session, e.Run = l.concealID(e.Session, e.Conversation), l.concealID(e.Run, e.Conversation)
	if e.Job != nil {
		e.Job = new(*e.Job)
		e.Job.Ref = l.concealID(e.Job.Ref, "")
	}
	return e.Encode()
}

// concealID leaves a UUID as it is. Most runs have one, and so cost no row.
func (l Log) concealID(id, within string) string {
	if id == "" || uuid.Validate(id) == nil {
		return id
	}
	return l.storeName(id, within)
}

// storeName returns a name's stand-in, and stores the name if it has none yet.
func (l Log) storeName(name, within string) string {
	if name == ErasedText {
		return name
	}
	if standIn := l.standIn(name, within); standIn != "" {
		return standIn
	}
	row := storedName{Text: entry.NewText(name), Within: within}
	l.Tx.Put(store.Texts, nameRows+row.StandIn(), row)
	l.Tx.Put(store.Texts, standInKey(name, within), row.StandIn())
	return row.StandIn()
}

func (l Log) standIn(name, within string) string {
	return store.GetOrZero[string](l.Tx, store.Texts, standInKey(name, within))
}

// Concealed returns the stand-in for a conversation's name, or the name if only entries from before format 3 have it.
func (l Log) Concealed(conversation string) string {
	if entry.NamesNobody(conversation) {
		return conversation
	}
	return cmp.Or(l.standIn(conversation, ""), conversation)
}

func (l Log) storedName(standIn string) *storedName {
	return store.GetOrZero[*storedName](l.Tx, store.Texts, nameRows+standIn)
}

// Name returns the name for a stand-in, or nil if it was erased.
func (l Log) Name(standIn string) *entry.Text {
	if row := l.storedName(standIn); row != nil {
		return &row.Text
	}
	return nil
}

// StandIns yields the stand-in of each stored name.
func (l Log) StandIns() iter.Seq[string] {
	return func(yield func(string) bool) {
		for row := range l.Tx.Rows(store.Texts, store.Under(nameRows)) {
			if !yield(strings.TrimPrefix(row.Key, nameRows)) {
				return
			}
		}
	}
}

// maxRevealed bounds the names that one reading of the log remembers.
const maxRevealed = 4096

// reveal puts the names back into a stored entry, or [ErasedText]. known holds those that were read for earlier entries.
func (l Log) reveal(e *entry.Entry, known map[string]string) *entry.Entry {
	if len(known) > maxRevealed {
		clear(known)
	}
	for _, field := range e.Names() {
		if !entry.IsStandIn(*field) {
			continue
		}
		if known[*field] == "" {
			known[*field] = ErasedText
			if name := l.Name(*field); name != nil {
				known[*field] = name.Words
			}
		}
		*field = known[*field]
	}
	return e
}

// RetireStandIn keeps a stand-in out of later entries. If its name comes up again, it gets a new one.
func (l Log) RetireStandIn(standIn string) {
	if row := l.storedName(standIn); row != nil && l.standIn(row.Words, row.Within) == standIn {
		l.Tx.Delete(store.Texts, standInKey(row.Words, row.Within))
	}
}

// EraseName destroys the name for a stand-in, and its salt, after which not even a guess can be checked.
func (l Log) EraseName(standIn string) {
	l.RetireStandIn(standIn)
	l.Tx.Delete(store.Texts, nameRows+standIn)
}
