package daemon

import (
	"context"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"kept/ledgerd/internal/core/writer"
)

const (
	// garbageRoom is how much garbage may gather between two collections. Go's own rule is a share of the live heap. But a busy
	// daemon's heap is mostly Badger's buffers, which cost nothing to scan, and an idle one's would be collected every few requests.
	garbageRoom = 8 << 20
	// leastPercent keeps a heap that is large for another reason from being collected all the time.
	leastPercent = 10

	// A daemon that allocates less than quietBytes in quietTime is quiet, and then gives back memory above restingSize.
	quietTime   = 500 * time.Millisecond
	quietBytes  = 1 << 20
	restingSize = 40 << 20
	// settleTime is how long after a burst memory is given back. Badger frees its buffers one by one for that long.
	settleTime = 20 * time.Second
)

// LimitMemory keeps the process small enough for a home server, until ctx ends.
func LimitMemory(ctx context.Context) {
	paceCollector(ctx)
	var allocated uint64
	var busyAt time.Time
	for writer.Await(ctx, nil, quietTime) {
		before := allocated
		allocated = metric("/gc/heap/allocs:bytes")
		held := metric("/memory/classes/total:bytes") - metric("/memory/classes/heap/released:bytes")
		if allocated-before > quietBytes {
			busyAt = time.Now()
		} else if held > restingSize && time.Since(busyAt) < settleTime {
			debug.FreeOSMemory()
		}
	}
}

// paceCollector sets the collector's next goal, now and after each collection.
func paceCollector(ctx context.Context) {
	live := max(metric("/gc/heap/live:bytes"), garbageRoom)
	debug.SetGCPercent(int(max(100*garbageRoom/live, leastPercent)))
	if ctx.Err() == nil {
		runtime.AddCleanup(new(*int), paceCollector, ctx) // for an object that is garbage at once
	}
}

func metric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
