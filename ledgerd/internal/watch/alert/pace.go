package alert

import (
	"time"

	"kept/ledgerd/internal/watch/receiver"
)

const (
	// lease is how long one daemon, or a gateway, has to send a message before it is given out again.
	lease = receiver.Patience + 5*time.Second
	// A receiver gets burst messages as they come, and then one each interval.
	burst    = 5
	interval = time.Minute
	// longestPause is the most that a receiver which takes nothing is left alone.
	longestPause = time.Minute
	// After a try that may have arrived the pause grows to longestDoubt, or with news to tell to newsDoubt.
	longestDoubt = 6 * time.Hour
	newsDoubt    = 5 * time.Minute
	// leastRoom holds one alert with its task. Below it there is only the bare form, which has nobody's words.
	leastRoom = 400
	bareRoom  = 160
)

// pace decides when a receiver is sent its next message, and how large that is.
type pace struct {
	Since time.Time `json:"since,omitzero"` // when Until was set
	Until time.Time `json:"until,omitzero"` // nobody sends before this: a lease, or a pause after a failure
	// Sending is the last alert of the message that was given out, until that is known to have arrived.
	Sending   int64  `json:"sending,omitempty"`
	Failures  int    `json:"failures,omitempty"`
	Doubts    int    `json:"doubts,omitempty"` // failures after which the receiver may have had the message
	LastError string `json:"lastError,omitempty"`
	Room      int    `json:"room,omitempty"` // set once it has refused a message

	TakenAt time.Time `json:"takenAt,omitzero"`
	// RestedAt is when it may have a whole burst again.
	RestedAt time.Time `json:"restedAt,omitzero"`
}

// ready reports whether a message may go now. news says that it would not be a mere copy of the last one.
func (p *pace) ready(now time.Time, news bool) bool {
	if now.Before(p.Since.Add(-interval)) { // the clock went back
		return true
	}
	paused := now.Before(p.Until)
	if p.Doubts > 0 && news && now.Sub(p.Since) >= newsDoubt {
		paused = false
	}
	return !paused && p.RestedAt.Sub(now) <= (burst-1)*interval
}

func (p *pace) pause(now time.Time, d time.Duration) {
	p.Since, p.Until = now, now.Add(d)
}

func (p *pace) countMessage(now time.Time) {
	owed := min(max(p.RestedAt.Sub(now), 0), burst*interval)
	p.RestedAt = now.Add(owed + interval)
}

// succeed notes a message that arrived. The size that worked is kept while more is to follow.
func (p *pace) succeed(now time.Time, more bool) {
	next := pace{Since: now, TakenAt: now, RestedAt: p.RestedAt}
	if more && p.Room >= leastRoom {
		next.Room = p.Room
	}
	next.countMessage(now)
	*p = next
}

// fail notes a message of this many bytes that did not arrive, or is not known to have.
func (p *pace) fail(now time.Time, f *receiver.Failure, size int) {
	pause := min(time.Second<<min(p.Failures, 6), longestPause)
	if f.InDoubt {
		pause = min(interval<<min(2*p.Doubts, 10), longestDoubt)
		p.Doubts++
		p.countMessage(now)
	}
	p.pause(now, max(pause, f.RetryAfter))
	p.Failures++
	p.LastError = f.Cause

	const bareEvery = 4 // most refusals of a short message are outages, after which it should come whole
	switch {
	case !f.Refused:
	case p.Room == bareRoom: // so the message was not the cause
		p.Room = 0
	case (size <= leastRoom || p.Room == leastRoom) && p.Failures%bareEvery == 0:
		p.Room = bareRoom
	case size > leastRoom:
		p.Room = max(size/2, leastRoom)
	}
}

// giveOut notes that a message is on its way. A gateway reports only success, so to give one out to it again is the failure.
func (p *pace) giveOut(now time.Time, through int64, toGateway bool) {
	wait := lease
	if toGateway && p.Sending > 0 {
		p.Failures++
		p.LastError, wait = "the gateway has not confirmed that it reached the owner's chat", longestPause
	}
	p.Sending = through
	p.pause(now, wait)
}
