// Package refusal is the errors that callers may rely on. A refused request has changed nothing.
package refusal

import (
	"errors"
	"fmt"
	"net/http"

	"kept/ledgerd/internal/ledger/store"
)

// Code is the part of a refusal that programs read.
type Code string

// The codes of the tools, which the routes share.
const (
	InvalidArgument  Code = "INVALID_ARGUMENT"
	InvalidDeadline  Code = "INVALID_DEADLINE"
	DeadlineInPast   Code = "DEADLINE_IN_PAST"
	InvalidChannelID Code = "INVALID_CHANNEL_ID"
	NotFound         Code = "COMMITMENT_NOT_FOUND"
	Ambiguous        Code = "COMMITMENT_AMBIGUOUS"
	AlreadyClosed    Code = "COMMITMENT_ALREADY_CLOSED"
	Unauthorized     Code = "COMMITMENT_UNAUTHORIZED"
	CommandNotFound  Code = "COMMAND_NOT_FOUND"
	AssigneeAndQueue Code = "ASSIGNEE_AND_QUEUE_CONFLICT"
	AgentNotFound    Code = "AGENT_NOT_FOUND"
	QueueNotFound    Code = "QUEUE_NOT_FOUND"
	PlanNotFound     Code = "PLAN_NOT_FOUND"
	Unavailable      Code = "CASEHUB_UNAVAILABLE"
)

// The codes that only routes give.
const (
	Unauthenticated  Code = "UNAUTHENTICATED"
	Forbidden        Code = "FORBIDDEN"
	NoSuchRoute      Code = "NOT_FOUND"
	TooLarge         Code = "REQUEST_TOO_LARGE"
	TooSlow          Code = "REQUEST_TIMEOUT"
	GateNotFound     Code = "GATE_NOT_FOUND"
	GateDecided      Code = "GATE_ALREADY_DECIDED"
	ProtocolMismatch Code = "PROTOCOL_MISMATCH"
)

// Error says what was wrong and what to do.
type Error struct {
	Code   Code
	Detail string
}

// New formats a refusal.
func New(code Code, format string, args ...any) error {
	return &Error{code, fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string {
	return string(e.Code) + ": " + e.Detail
}

// From returns the refusal in err. Any other error is the daemon's trouble, not the caller's.
func From(err error) *Error {
	if refused, ok := errors.AsType[*Error](err); ok {
		return refused
	}
	if errors.Is(err, store.ErrDamaged) { // trying again will not help
		return &Error{Unavailable, err.Error()}
	}
	return &Error{Unavailable, fmt.Sprintf("the ledger cannot be used just now (%v); try again shortly", err)}
}

// Status is the HTTP status that fits the code.
func (c Code) Status() int {
	switch c {
	case Unauthenticated:
		return http.StatusUnauthorized
	case Forbidden, Unauthorized:
		return http.StatusForbidden
	case NotFound, CommandNotFound, AgentNotFound, QueueNotFound, PlanNotFound, GateNotFound, NoSuchRoute:
		return http.StatusNotFound
	case Ambiguous, AlreadyClosed, GateDecided, ProtocolMismatch:
		return http.StatusConflict
	case TooLarge:
		return http.StatusRequestEntityTooLarge
	case TooSlow:
		return http.StatusRequestTimeout
	case Unavailable:
		return http.StatusServiceUnavailable
	default:
		return http.StatusBadRequest
	}
}
