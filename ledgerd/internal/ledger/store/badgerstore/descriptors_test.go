package badgerstore

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"kept/host/testbed"
	"kept/ledgerd/internal/ledger/store"
)

func TestWritesAreRefusedBeforeDescriptorsRunOut(t *testing.T) {
	s, err := Open(t.TempDir())
	testbed.Check(t, err)
	defer s.Close()
	var limit syscall.Rlimit
	testbed.Check(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
	testbed.Check(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 200, Max: limit.Max}))
	defer func() { testbed.Check(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit)) }()
	write := func() error {
		return store.Update(t.Context(), s, func(tx *store.Tx) error {
			tx.Put(store.Meta, "key", 1)
			return nil
		})
	}

	var held []*os.File
	for file, err := os.Open(os.DevNull); err == nil; file, err = os.Open(os.DevNull) {
		held = append(held, file)
	}
	refusal := write()
	for _, file := range held {
		testbed.Check(t, file.Close())
	}
	if refusal == nil || !strings.Contains(refusal.Error(), "running out of file descriptors") {
		t.Errorf("got %v", refusal)
	}
	testbed.Check(t, write())
}
