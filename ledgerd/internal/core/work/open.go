package work

import (
	"cmp"

	"github.com/google/uuid"

	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

// Open is the one place where a commitment begins. e holds its origin and terms, and Open adds what its kind calls for:
// an id, a wake-up, a COMMAND. It has the audience of arisesFrom, which is a turn or another commitment.
func Open(tx *writer.Tx, e *entry.Entry, arisesFrom string) *commitment.Commitment {
	kind := commitment.KindOf(e.Origin)
	e.Commitment = cmp.Or(e.Commitment, uuid.NewString())
	seat := commitment.Seat{Place: commitment.Place{Agent: e.Obligor}}
	if e.Obligor == e.Actor { // anybody else is woken in their main conversation
		seat.Conversation, seat.Gateway = e.Conversation, e.Gateway
	}
	// A claim cannot be refused, so past the bound it is put on record and nobody is woken.
	if kind.Wakes != "" && CanWake(tx.Snapshot, seat) && (!kind.ChecksClaim || HasRoom(tx.Snapshot, e.Obligor)) {
		e.WakeFor = kind.Wakes
	}
	if kind.Posted {
		e.Post = &entry.Post{Type: entry.MsgCommand, MessageSeq: tx.MessageSeq() + 1, Channels: []string{party.Channel(e.Obligor)}}
	}
	if arisesFrom != "" {
		audience.Copy(tx.State, arisesFrom, e.Commitment)
	}
	return tx.Append(e).Commitment
}
