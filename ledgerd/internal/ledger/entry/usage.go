package entry

import "time"

// Usage is what calls of a model used, as far as the gateway reported it.
type Usage struct {
	Input      int64 `json:"input,omitempty"`
	Output     int64 `json:"output,omitempty"`
	CacheRead  int64 `json:"cacheRead,omitempty"`
	CacheWrite int64 `json:"cacheWrite,omitempty"`
	Tokens     int64 `json:"tokens"`
	// MicroUSD is the cost, in millionths of a dollar, of all but the Unpriced tokens.
	MicroUSD int64 `json:"microUsd,omitempty"`
	Unpriced int64 `json:"unpriced,omitempty"`
	// Unmetered counts the runs for which the gateway gave no figures, or only a part.
	Unmetered int64 `json:"unmetered,omitempty"`
}

// Plus adds two usages.
func (u Usage) Plus(other Usage) Usage {
	return Usage{
		Input: u.Input + other.Input, Output: u.Output + other.Output,
		CacheRead: u.CacheRead + other.CacheRead, CacheWrite: u.CacheWrite + other.CacheWrite,
		Tokens: u.Tokens + other.Tokens, MicroUSD: u.MicroUSD + other.MicroUSD,
		Unpriced: u.Unpriced + other.Unpriced, Unmetered: u.Unmetered + other.Unmetered,
	}
}

// Spent is one report of usage.
type Spent struct {
	Usage
	// At is when it was used, on the daemon's clock. A spool may bring it much later.
	At time.Time `json:"at"`
	// For is the id of a routine, one of the purposes below, or empty for any other turn.
	For string `json:"for,omitempty"`
}

// The purposes that are no routine's id.
const (
	ForHeartbeat = "heartbeat"
	ForWake      = "wake"
	ForRead      = "read"
)

// Budget is a limit on what one agent uses in a day or a month.
type Budget struct {
	Per   string `json:"per"`
	Unit  Unit   `json:"unit"`
	Limit int64  `json:"limit"`
	Hold  bool   `json:"hold,omitempty"`
}

// Unit is what a budget counts.
type Unit string

// The units.
const (
	InTokens   Unit = "tokens"
	InMicroUSD Unit = "microUsd"
)

// Of is how much of the unit u holds.
func (unit Unit) Of(u Usage) int64 {
	if unit == InMicroUSD {
		return u.MicroUSD
	}
	return u.Tokens
}

// Causes of an alert about a budget.
const (
	CauseNearlySpent = "80%"
	CauseSpent       = "100%"
	CauseUnpriced    = "unpriced" // a budget in dollars cannot see a model that has no price
)
