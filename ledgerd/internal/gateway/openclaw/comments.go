package openclaw

import (
	"fmt"
	"os"
	"regexp"
	"time"
)

var strippedFile = regexp.MustCompile(`(?m)will strip JSON5 comments from (.+)\.(\x1b\[\d*m)*$`)

// saveComments keeps the user's comments, which OpenClaw drops from each file that it writes. It says so, and leaves
// the old file as FILE.bak, but a few more writes delete that.
func (c CLI) saveComments(said string) error {
	for _, found := range strippedFile.FindAllStringSubmatch(said, -1) {
		backup, saved := found[1]+".bak", found[1]+time.Now().Format(".with-comments-20060102-150405")
		text, err := os.ReadFile(backup)
		if err == nil {
			err = os.WriteFile(saved, text, 0o600)
		}
		if err != nil {
			return fmt.Errorf("OpenClaw dropped the comments from %s; copy %s if you want them, and run this again: %w", found[1], backup, err)
		}
		if c.Saved != nil {
			c.Saved(saved)
		}
	}
	return nil
}
