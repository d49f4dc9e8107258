// Package e2e holds the tests that run Kept inside a real OpenClaw gateway, with a real daemon and a real
// ntfy server. Only the model is scripted.
//
// A gateway is slow to start, so each top-level test starts one and its subtests share it. A subtest keeps
// to conversations of its own and puts back what it changes, so any of them can be run alone.
//
// A subtest is a method, which one of two files lists. shared_test.go proves what OpenClaw does, and is part of
// `make test`. matrix_test.go plays rules on the real clock that a story or a trace proves on a fake one; like
// every file with the build tag "matrix", it is left to `make test-matrix`.
package e2e
