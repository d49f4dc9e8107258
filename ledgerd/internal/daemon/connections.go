package daemon

import (
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"sync"
	"syscall"
)

// maxConnections bounds the memory and the files that clients can make the daemon hold.
const maxConnections = 1024

// leastDescriptors is the lowest limit on open files under which the daemon starts.
const leastDescriptors = 128

// connectionLimit leaves half of the files that the process may open to the store and the receivers.
func connectionLimit() (int, error) {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil {
		return 0, err
	}
	if limit.Cur < leastDescriptors {
		return 0, fmt.Errorf("the daemon may open only %d file descriptors, and needs %d; raise its limit (ulimit -n, LimitNOFILE)",
			limit.Cur, leastDescriptors)
	}
	return int(min(limit.Cur/2, maxConnections)), nil
}

// connections makes room for a new connection by closing an old one. To refuse the new one would let a
// client that leaks connections keep all others out.
type connections struct {
	limit int
	mu    sync.Mutex
	clock uint64
	// Those with a request and those without, each with when it became so.
	busy, idle map[net.Conn]uint64
}

func newConnections(limit int) *connections {
	return &connections{limit: limit, busy: map[net.Conn]uint64{}, idle: map[net.Conn]uint64{}}
}

// changed is an [http.Server.ConnState].
func (c *connections) changed(conn net.Conn, state http.ConnState) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.clock++
	delete(c.busy, conn)
	delete(c.idle, conn)
	switch state {
	case http.StateActive:
		c.busy[conn] = c.clock
	case http.StateNew, http.StateIdle:
		c.idle[conn] = c.clock
	default:
	}
	// The larger crowd pays, so that neither kind can push out the other.
	switch {
	case len(c.busy)+len(c.idle) <= c.limit:
	case len(c.busy) > len(c.idle):
		closeOldest(c.busy)
	default:
		closeOldest(c.idle)
	}
}

func closeOldest(crowd map[net.Conn]uint64) {
	var oldest net.Conn
	for conn, since := range crowd {
		if oldest == nil || since < crowd[oldest] {
			oldest = conn
		}
	}
	delete(crowd, oldest)
	if secure, ok := oldest.(*tls.Conn); ok { // whose own Close may wait to say goodbye
		oldest = secure.NetConn()
	}
	_ = oldest.Close() // it may have closed just now
}
