package faults

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"kept/host/testbed"
)

func TestAFailedStartIsToldOnce(t *testing.T) {
	t.Parallel()
	ntfy := testbed.StartNtfy(t)
	settings := fmt.Sprintf("alert = ['matrix://kept:pw@%s/?disableTLS=yes', %q]", testbed.FreeAddr(t), ntfy.URL)
	d := testbed.NewDaemon(t, settings)
	failsTwice := func(want string) {
		t.Helper()
		for range 2 {
			needWords(t, fails(t, 1, d.Command(t, "serve")), want)
		}
		if told := ntfy.Messages(t, want); len(told) != 1 || !strings.HasPrefix(told[0], "Kept cannot start") {
			t.Fatalf("a person was told %q", told)
		}
	}
	d.Start(t) // though Matrix is down
	fails(t, 1, d.Command(t, "serve", "--grace", "soon"))
	d.Stop(t)
	if told := ntfy.Messages(t, ""); told != nil {
		t.Fatalf("while the daemon ran, a person was told %q", told)
	}

	free := testbed.Hang(t, d.Addr)
	failsTwice("end what is using that address")
	free()
	d.Start(t)
	d.Stop(t)

	d.Configure(t, strings.Replace(settings, "alert", "alret", 1))
	failsTwice(`"alret" is not a setting`)
}

func TestAReplacedTokenEnds(t *testing.T) {
	t.Parallel()
	d := testbed.StartDaemon(t)
	for _, name := range []string{"operator.token", "agent.token"} {
		old, err := os.ReadFile(filepath.Join(d.Dir, name))
		testbed.Check(t, err)
		testbed.Check(t, os.Remove(filepath.Join(d.Dir, name)))
		d.Run(t, "status")
		testbed.Wait(t, "the old "+name+" to be refused", func() bool {
			status, _ := testbed.Do(t, d.Request(t, strings.TrimSpace(string(old)), http.MethodGet, "/metrics", ""))
			return status == http.StatusUnauthorized
		})
	}
	d.MCP(t).Call(t, "casehub_commit", object{"agentId": "main", "task": "with the new token"})
}

func TestARunningDaemonKeepsOthersOutOfItsDirectory(t *testing.T) {
	t.Parallel()
	d, backup := testbed.StartDaemon(t), filepath.Join(t.TempDir(), "backup")
	d.Run(t, "backup", backup)
	needWords(t, fails(t, 1, d.Command(t, "restore", "--yes", backup)), "the daemon is running")
	needWords(t, fails(t, 1, d.Command(t, "serve", "--listen", testbed.FreeAddr(t))), "another ledgerd is using it")
	d.Run(t, "stop")
}

func TestTooFewFileDescriptors(t *testing.T) {
	t.Parallel()
	d := testbed.NewDaemon(t, "")
	limited := func(n int) *exec.Cmd {
		return exec.Command("sh", "-c", fmt.Sprintf(`ulimit -n %d && exec "$0" --data "$1" serve`, n), testbed.Ledgerd(t), d.Dir)
	}
	needWords(t, fails(t, 1, limited(40)), "file descriptors", "ulimit -n")

	d.Process = testbed.Start(t, limited(128))
	d.WaitReady(t, d.URL+"/healthz")
	for range 300 {
		conn, err := net.Dial("tcp", d.Addr)
		testbed.Check(t, err)
		defer conn.Close()
	}
	d.Run(t, "ask", "main", "while clients hold more connections than the daemon has files")
}
