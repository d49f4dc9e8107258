package view

import (
	"bytes"
	"encoding/json"
	"fmt"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

// Row names one row of a view.
type Row struct {
	Table store.Table
	ID    string
}

// RowsNamedBy returns the rows into which [State.Apply] may have copied e's conversation, or its job's ref.
func RowsNamedBy(e *entry.Entry) []Row {
	var rows []Row
	switch {
	case e.Commitment != "":
		rows = append(rows, Row{store.Commitments, e.Commitment})
	case e.Job != nil:
		rows = append(rows, Row{store.Jobs, e.Job.ID})
	case e.Turn != "":
		rows = append(rows, Row{store.Turns, e.Turn})
	}
	if e.Case != "" {
		rows = append(rows, Row{store.Cases, e.Case})
	}
	return rows
}

// EraseNameIn makes a row what a rebuild would make of it once name is erased.
func (s State) EraseNameIn(row Row, name string) {
	stored := s.Tx.Raw(row.Table, store.Key(row.ID))
	quoted, _ := json.Marshal(name) // a string always encodes
	erased := stored
	for _, field := range []string{"conversation", "ref"} {
		erased = bytes.ReplaceAll(erased, fmt.Appendf(nil, "%q:%s", field, quoted), fmt.Appendf(nil, "%q:%q", field, ledger.ErasedText))
	}
	if bytes.Equal(erased, stored) {
		return
	}
	if row.Table != store.Commitments {
		s.Tx.PutRaw(row.Table, store.Key(row.ID), erased)
		return
	}
	before := listings(s.Commitment(row.ID)) // some lists go by conversation
	s.Tx.PutRaw(row.Table, store.Key(row.ID), erased)
	s.relist(row.ID, before, listings(s.Commitment(row.ID)))
}

// Erased reports whether c's texts were erased.
func (s State) Erased(c *commitment.Commitment) bool {
	return c.Terms.Task != "" && s.Tx.Raw(store.Texts, string(c.Terms.Task)) == nil
}

// ConversationOf is c's conversation as lists show it. Erased work shows none, even if the name is still stored for other work.
func (s State) ConversationOf(c *commitment.Commitment) string {
	if !entry.NamesNobody(c.Holder.Conversation) && s.Erased(c) {
		return ledger.ErasedText
	}
	return c.Holder.Conversation
}
