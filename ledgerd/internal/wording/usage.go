package wording

import (
	"fmt"

	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// Usage says what was used and what it cost: "1,200 tokens, $0.04".
func Usage(u entry.Usage) string {
	if u.Tokens == 0 && u.Unmetered > 0 {
		return "tokens that the gateway did not report"
	}
	return Tokens(u) + " tokens, " + Cost(u)
}

// Tokens says how many were used, and that there were more if the gateway reported only a part.
func Tokens(u entry.Usage) string {
	switch {
	case u.Unmetered == 0:
		return display.Number(u.Tokens)
	case u.Tokens == 0:
		return "unknown"
	}
	return "at least " + display.Number(u.Tokens)
}

// Cost says what it cost. A price that is not known is never shown as $0.00.
func Cost(u entry.Usage) string {
	switch {
	case u.Unpriced == 0 && u.Unmetered == 0:
		return dollars(u.MicroUSD)
	case u.Unpriced == u.Tokens:
		return "price unknown"
	}
	return "at least " + dollars(u.MicroUSD)
}

// amount says a number in a budget's unit.
func amount(unit entry.Unit, n int64) string {
	if unit == entry.InMicroUSD {
		return dollars(n)
	}
	return display.Number(n) + " tokens"
}

func dollars(micro int64) string {
	if micro > 0 && micro < 10_000 {
		return fmt.Sprintf("$%.4f", max(float64(micro), 100)/1e6)
	}
	return fmt.Sprintf("$%.2f", float64(micro)/1e6)
}
