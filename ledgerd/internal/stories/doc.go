// Package stories tests the daemon's rules together: tools, recorder, watchdog and outbox on one real
// store, with time in the test's hands. Each file of testdata is a story of commands and what they lead to;
// commands_test.go lists the commands, and `go test -update` writes the results anew.
package stories
