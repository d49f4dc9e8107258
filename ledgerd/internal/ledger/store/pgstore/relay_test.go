package pgstore

import (
	"bytes"
	"encoding/binary"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"kept/host/testbed"
)

// relay is a network between a store and its server.
type relay struct {
	url string
	// loseCommit makes it drop the connection that next carries the answer to a COMMIT, and that answer.
	loseCommit atomic.Bool
	// stall holds back every answer while it is locked.
	stall sync.RWMutex
	// trips counts the times that the server said it was ready for more.
	trips atomic.Int64
}

func startRelay(t *testing.T, server *testbed.Postgres, url string) *relay {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testbed.Check(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	r := &relay{url: strings.Replace(url, server.Addr, listener.Addr().String(), 1)}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go r.carry(client, server.Addr)
		}
	}()
	return r
}

func (r *relay) carry(client net.Conn, addr string) {
	defer client.Close()
	server, err := net.Dial("tcp", addr)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(server, client)
		_ = server.Close()
	}()
	for {
		header := make([]byte, 5) // a type, and a length that counts itself
		if _, err := io.ReadFull(server, header); err != nil {
			return
		}
		body := make([]byte, binary.BigEndian.Uint32(header[1:])-4)
		if _, err := io.ReadFull(server, body); err != nil {
			return
		}
		if header[0] == 'C' && bytes.HasPrefix(body, []byte("COMMIT")) && r.loseCommit.CompareAndSwap(true, false) {
			return
		}
		if header[0] == 'Z' {
			r.trips.Add(1)
		}
		r.stall.RLock()
		_, _ = client.Write(slices.Concat(header, body))
		r.stall.RUnlock()
	}
}
