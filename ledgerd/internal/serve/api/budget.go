package api

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/refusal"
)

// Limits on a body's JSON, which can decode to hundreds of times its size.
const (
	maxDepth  = 200
	maxItems  = 10_000 // in one array or object
	maxValues = 200_000
	// valueCost is about the most memory that one decoded value takes.
	valueCost = 256
)

// Large requests share a fixed amount of memory, and wait for it. Small ones never wait behind them.
const (
	smallRequest = 32 << 10
	arrivingRoom = 4 * wire.MaxRequest
	decodedRoom  = 4 * wire.MaxRequest
	largestShare = decodedRoom * 3 / 4 // the costliest go one at a time, beside polls that are held
	roomPatience = 2 * time.Second
)

var errBusy = refusal.New(refusal.Unavailable, "too many large requests are in progress; send this one again shortly")

// budget bounds the memory that bodies take, however many come at once.
type budget struct{ arriving, decoded *semaphore.Weighted }

func newBudget() budget {
	return budget{semaphore.NewWeighted(arrivingRoom), semaphore.NewWeighted(decodedRoom)}
}

// serve runs h once the whole body is in memory, within the limits, and there is room to decode it.
func (b budget) serve(h http.Handler, w http.ResponseWriter, r *http.Request) error {
	raw, err := read(io.LimitReader(r.Body, smallRequest), min(r.ContentLength, smallRequest))
	if err != nil {
		return err
	}
	if len(raw) == smallRequest {
		size := r.ContentLength
		if size < 0 {
			size = wire.MaxRequest
		}
		if err := acquire(r.Context(), b.arriving, size); err != nil {
			return err
		}
		defer b.arriving.Release(size)
		if raw, err = read(io.MultiReader(bytes.NewReader(raw), r.Body), size); err != nil {
			return err
		}
	}
	values, err := countValues(raw)
	if err != nil {
		return err
	}
	if cost := min(int64(len(raw)+values*valueCost), largestShare); cost > 2*smallRequest {
		if err := acquire(r.Context(), b.decoded, cost); err != nil {
			return err
		}
		defer b.decoded.Release(cost)
	}
	r.Body = arrived{bytes.NewBuffer(bytes.TrimPrefix(raw, []byte("\uFEFF")))}
	h.ServeHTTP(w, r)
	return nil
}

// arrived is a body that is all in memory.
type arrived struct{ *bytes.Buffer }

func (arrived) Close() error { return nil }

func acquire(ctx context.Context, room *semaphore.Weighted, size int64) error {
	ctx, cancel := context.WithTimeout(ctx, roomPatience)
	defer cancel()
	if room.Acquire(ctx, size) != nil {
		return errBusy
	}
	return nil
}

// countValues counts the values in what may be JSON, without building any. What is malformed is left to the
// decoder.
func countValues(raw []byte) (int, error) {
	var open []int // the items so far of each array and object that has not ended
	values, quoted := 1, false
	for i := 0; i < len(raw); i++ {
		switch c := raw[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '{':
			if open, values = append(open, 1), values+1; len(open) > maxDepth {
				return 0, refusal.New(refusal.InvalidArgument, "the JSON is nested more than %d deep, which is the limit", maxDepth)
			}
		case len(open) == 0:
		case c == ']' || c == '}':
			open = open[:len(open)-1]
		case c == ',':
			last := len(open) - 1
			if open[last], values = open[last]+1, values+1; open[last] > maxItems {
				return 0, refusal.New(refusal.TooLarge, "an array or an object holds at most %d items; send them in several requests", maxItems)
			}
		}
	}
	if values > maxValues {
		return 0, refusal.New(refusal.TooLarge, "a request holds at most %d JSON values; send them in several requests", maxValues)
	}
	return values, nil
}
