package roster

import (
	"math/bits"
	"time"

	"kept/guest/observed"
)

// Reads is how the reader has fared in one gateway.
type Reads struct {
	// Failed has a bit for each of its latest 16 reads, which is set if that failed. The latest is the lowest.
	Failed uint16 `json:"failed,omitempty"`
	// Of the latest failure.
	At    time.Time            `json:"at,omitzero"`
	Cause observed.ReadFailure `json:"cause,omitempty"`
	Model string               `json:"model,omitempty"`
}

// Note counts a read. failure is empty if it succeeded.
func (r *Reads) Note(at time.Time, model string, failure observed.ReadFailure) {
	if r.Failed <<= 1; failure != "" {
		*r = Reads{Failed: r.Failed | 1, At: at, Cause: failure, Model: model}
	}
}

// Failing reports whether the last three reads have failed, or the last and most of those before it. A day with no
// failure ends that, since the reader may have been turned off.
func (r Reads) Failing(now time.Time) bool {
	const lastThree = 0b111
	often := r.Failed&lastThree == lastThree || r.Failed&1 == 1 && bits.OnesCount16(r.Failed) > 8
	return often && now.Sub(r.At) < 24*time.Hour
}
