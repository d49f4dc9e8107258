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

// Open is the one place where a commitment begins. e has its origin and terms, and Open adds what its kind needs: an id, a
// wake-up, a COMMAND. It gets the audience of arisesFrom, which is the id of a turn or of another commitment.
func Open(tx *writer.Tx, e *entry.Entry, arisesFrom string) *commitment.Commitment {
	kind := commitment.KindOf(e.Origin)
	e.Commitment = cmp.Or(e.Commitment, uuid.NewString())
	seat := commitment.Seat{Place: commitment.Place{Agent: e.Obligor}}
	if e.Obligor == e.Actor { // anybody else is woken in their main conversation
		seat.Conversation, seat.Gateway = e.Conversation, e.Gateway
	}
	// A claim cannot be refused. If the agent is at max_live, the claim is recorded and nobody is woken.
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
