package proof

import (
	"cmp"
	"fmt"

	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/entry"
)

// nameAudit checks that each stand-in in a ledger has its name, unless an erasure came after its first use.
type nameAudit struct {
	log     ledger.Log
	checked map[string]bool
	altered int64 // the first entry with a name that is not the one for its stand-in
	missing int64 // the first entry since the last erasure with a name that is not there
}

func newNameAudit(l ledger.Log) *nameAudit {
	return &nameAudit{log: l, checked: map[string]bool{}}
}

// add takes the next entry as it is stored.
func (a *nameAudit) add(e *entry.Entry) {
	for _, field := range e.Names() {
		if !entry.IsStandIn(*field) || a.checked[*field] {
			continue
		}
		a.checked[*field] = true
		if name := a.log.Name(*field); name == nil {
			a.missing = cmp.Or(a.missing, e.Seq)
		} else if name.StandIn() != *field {
			a.altered = cmp.Or(a.altered, e.Seq)
		}
	}
	if e.Kind == entry.Erased {
		a.missing = 0
	}
}

func (a *nameAudit) finish() error {
	switch {
	case a.altered != 0:
		return fmt.Errorf("a name that entry %d refers to, such as its conversation's, was altered", a.altered)
	case a.missing != 0:
		return fmt.Errorf("a name that entry %d refers to, such as its conversation's, is missing, and nothing was erased since", a.missing)
	}
	return nil
}
