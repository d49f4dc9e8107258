package entry

import "time"

// Pruning is what a [Pruned] entry says: which entries were removed, and what they had added to the totals. It is in the
// signed tree, so an entry that is absent and that no Pruning names was stolen.
type Pruning struct {
	Runs  []Run `json:"runs"`
	Turns int   `json:"turns"`

	// Spending is what those turns used. States and Verdicts count their own commitments.
	Spending []Spending     `json:"spending,omitempty"`
	States   map[string]int `json:"states,omitempty"`
	Verdicts map[string]int `json:"verdicts,omitempty"`
	// Digest is what had gathered for the next daily digest, which may count some of those turns.
	Digest Gathered `json:"digest,omitzero"`
}

// Run is the entries from First through Last.
type Run struct {
	First int64 `json:"first"`
	Last  int64 `json:"last"`
}

// Entries is how many were removed.
func (p *Pruning) Entries() (n int64) {
	for _, run := range p.Runs {
		n += run.Last - run.First + 1
	}
	return n
}

// Spending is what one agent used of one model for one purpose, in the quarter of an hour that begins At.
type Spending struct {
	Spent
	Agent string `json:"agent"`
	Model string `json:"model,omitempty"`
}

// Gathered is the notes for the next daily digest.
type Gathered struct {
	Since time.Time `json:"since"` // the first note's time
	Notes []Note    `json:"notes"`
}
