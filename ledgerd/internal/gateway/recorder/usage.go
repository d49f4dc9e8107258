package recorder

import (
	"cmp"
	"math"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

// spent converts a report of usage to the ledger's form. A cost of 0 means that the gateway does not know the price.
func spent(u *wire.Usage, at time.Time) *entry.Spent {
	const most = 1e12 // so that no sum overflows
	count := func(n float64) int64 { return int64(math.Round(min(max(n, 0), most))) }
	s := &entry.Spent{At: writer.Instant(at), For: name(u.For)}
	s.Input, s.Output, s.CacheRead, s.CacheWrite = count(u.Input), count(u.Output), count(u.CacheRead), count(u.CacheWrite)
	s.Tokens, s.MicroUSD = cmp.Or(s.Input+s.Output+s.CacheRead+s.CacheWrite, count(u.Total)), count(u.USD*1e6)
	if u.USD <= 0 {
		s.Unpriced = s.Tokens
	}
	if u.Partial || s.Tokens == 0 {
		s.Unmetered = 1
	}
	return s
}
