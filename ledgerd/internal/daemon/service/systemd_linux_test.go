package service

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kept/host/testbed"
)

// systemd-analyze reads a unit as systemd does, and needs no manager. At the debug level it prints what it has read.
func TestSystemdReadsTheUnitAsItWasMeant(t *testing.T) {
	const odd = `/home/o'neil/100%h "of" $HOME ${USER} \n;é`
	dir := t.TempDir()
	file := filepath.Join(dir, "kept.service")
	definition := systemd{}.definition("kept", []string{odd + "/ledgerd", "serve", "two\nlines", ";"}, map[string]string{"PGPASSWORD": odd})
	testbed.Check(t, os.WriteFile(file, []byte(definition), 0o600))
	verify := func(level string) string {
		cmd := testbed.Command(t, "systemd-analyze", "--user", "verify", file)
		cmd.Env = []string{"HOME=" + dir, "XDG_RUNTIME_DIR=" + dir, "SYSTEMD_LOG_LEVEL=" + level}
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return string(out)
	}

	if said := verify("notice"); strings.Contains(said, "kept.service") {
		t.Errorf("systemd complains: %s", said)
	}
	read := verify("debug")
	// It prints a command as a shell would take it. Each $$ becomes $ only when the command is run.
	command := `/bin/sh -c "exec \"\$\$@\"" kept "/home/o'neil/100%h \"of\" \$\$HOME \$\${USER} \\n;é/ledgerd" serve "two\nlines" ";"`
	for _, line := range []string{"Environment: PGPASSWORD=" + odd, "Command Line: " + command, "Restart: on-failure"} {
		if !strings.Contains(read, line+"\n") {
			t.Errorf("systemd did not read %s\nin %s", line, read)
		}
	}
}
