// Package e2e holds the tests that run Kept inside a real OpenClaw gateway, with a real daemon and a real
// ntfy server. Only the model is scripted.
//
// A gateway is slow to start, so each top-level test starts one and its subtests share it. A subtest keeps
// to conversations of its own and puts back what it changes, so any of them can be run alone.
package e2e
