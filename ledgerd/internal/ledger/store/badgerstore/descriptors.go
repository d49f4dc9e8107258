package badgerstore

import (
	"fmt"
	"math"

	"golang.org/x/sys/unix"
)

// spareDescriptors is how many files a flush and the compactions may have to open. Badger retries for ever, or
// panics, when it cannot.
const spareDescriptors = 32

// needDescriptors refuses a write that could leave Badger unable to open a file.
func needDescriptors() error {
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_NOFILE, &limit); err != nil {
		return err
	}
	last := int(min(limit.Cur, math.MaxInt32)) - 1
	// The lowest free number is always given out, so as a rule this one look settles it.
	if last >= spareDescriptors && isFree(last-spareDescriptors) {
		return nil
	}
	free := 0
	for fd := last; fd >= 0 && free < spareDescriptors; fd-- {
		if isFree(fd) {
			free++
		}
	}
	if free < spareDescriptors {
		return fmt.Errorf("the daemon is running out of file descriptors: %d of %d are free; raise its limit (ulimit -n, LimitNOFILE)",
			free, limit.Cur)
	}
	return nil
}

func isFree(fd int) bool {
	_, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
	return err != nil
}
