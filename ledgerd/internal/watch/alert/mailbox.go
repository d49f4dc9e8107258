package alert

import (
	"context"
	"sync"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/watch/receiver"
	"kept/ledgerd/internal/wording"
)

// mailbox is one receiver's side of the outbox.
type mailbox struct {
	*Outbox
	to      *receiver.Receiver
	notices notices

	mu      sync.Mutex
	unsaved *marked // what the store could not be told
}

// marked is a cursor with the mark of its position.
type marked struct {
	cursor
	mark string
}

// message is alerts that go out together, or notices.
type message struct {
	receiver.Message
	buttons [][]wire.Button

	from marked   // the cursor while it is being sent
	to   position // and where that stands once it has arrived
	mark string   // of to
	more bool     // alerts are left for the next message
	moot bool     // it holds nothing, since its alerts have all been dealt with
	// lastNotice is the number of the last notice in it, or 0 if it holds alerts.
	lastNotice int
}

func (m *mailbox) cursor(s writer.Snapshot) cursor {
	var c cursor
	var known bool
	s.Isolate("", func() { c, known = cursors.Get(s.State, m.to.Key) })
	if !known {
		c = cursor{position: furthest(s.State), Name: m.to.Name}
	}
	unsaved := m.unsavedCursor()
	if unsaved == nil {
		return c
	}
	if unsaved.position.mark(s.State) == unsaved.mark {
		c.position = c.furthest(unsaved.position)
	}
	if !unsaved.Since.Before(c.Since) {
		c.pace = unsaved.pace
	}
	return c
}

func (m *mailbox) unsavedCursor() *marked {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.unsaved
}

func (m *mailbox) setUnsaved(c *marked) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.unsaved = c
}

// save keeps a cursor in memory until the store has it.
func (m *mailbox) save(ctx context.Context, c *marked) error {
	m.setUnsaved(c)
	if err := m.writer.Failure(); err != nil { // it may take ten seconds to fail again
		return err
	}
	err := m.writer.Do(ctx, func(tx *writer.Tx) error {
		cursors.Put(tx.State, m.to.Key, m.cursor(tx.Snapshot))
		return nil
	})
	m.mu.Lock()
	defer m.mu.Unlock()
	if err == nil && m.unsaved == c {
		m.unsaved = nil
	}
	return err
}

// take returns the next message, if one is ready, and keeps other daemons from sending it too.
func (m *mailbox) take(ctx context.Context, surface wording.Surface) (*message, error) {
	now := m.writer.Now()
	if c := m.writer.Config(); c.Quiet.Contains(now.In(c.Location)) {
		return nil, nil
	}
	if msg := m.notices.take(now, m.to.Room, m == m.chat); msg != nil {
		return msg, nil
	}
	if unsaved := m.unsavedCursor(); unsaved != nil {
		_ = m.save(ctx, unsaved) // it stays in memory
	}
	msg, err := writer.Read(ctx, m.writer, func(s writer.Snapshot) (*message, error) { return m.next(s, surface), nil })
	if err != nil || msg == nil {
		return nil, err
	}
	if msg.moot {
		msg.from.position, msg.from.mark = msg.to, msg.mark
		return nil, m.save(ctx, &msg.from)
	}
	return m.lease(ctx, msg), nil
}

// lease returns msg, unless another daemon has moved the cursor since msg was made. A store that cannot be written
// stops no alert: each daemon then sends its own copy.
func (m *mailbox) lease(ctx context.Context, msg *message) *message {
	before := msg.from.cursor
	msg.from.giveOut(writer.Instant(m.writer.Now()), max(msg.to.Delivered, msg.to.Pressing), m == m.chat)
	if m.writer.Failure() == nil {
		won, err := writer.Do(ctx, m.writer, func(tx *writer.Tx) (bool, error) {
			c := m.cursor(tx.Snapshot)
			if c.position != before.position || !c.Until.Equal(before.Until) || msg.to.mark(tx.State) != msg.mark {
				return false, nil
			}
			cursors.Put(tx.State, m.to.Key, msg.from.cursor)
			return true, nil
		})
		if err == nil && !won {
			return nil
		}
		if err == nil {
			return msg
		}
	}
	_ = m.save(ctx, new(msg.from)) // it stays in memory
	return msg
}

// settle notes how the sending of a message went.
func (m *mailbox) settle(ctx context.Context, msg *message, failure *receiver.Failure) error {
	now, c := writer.Instant(m.writer.Now()), msg.from
	switch {
	case msg.lastNotice > 0:
		m.notices.settle(now, msg, failure)
		return nil
	case failure != nil:
		c.fail(now, failure, len(msg.String()))
	default:
		c.position, c.mark = msg.to, msg.mark
		c.succeed(now, msg.more)
	}
	return m.save(ctx, &c)
}
