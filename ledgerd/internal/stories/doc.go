// Package stories tests Kept's rules together: the real guest, the tools, the recorder, the watchdog and the
// outbox on one real store, with time in the test's hands. Only OpenClaw and the plugin's loader are played.
//
// Each file of testdata is a story of commands and what they lead to. commands_test.go lists the commands, and
// `go test -rewrite` writes the results anew.
package stories
