package testbed

import (
	"crypto/rand"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5"
)

// nobody runs the server when the test is root's, since PostgreSQL refuses to be.
const nobody = 65534

// Postgres is a real PostgreSQL server that syncs its commits.
type Postgres struct {
	*Process
	Dir  string
	Addr string // the same across restarts

	owner T
}

// StartPostgres makes a cluster and serves it.
func StartPostgres(t T) *Postgres {
	t.Helper()
	skipIfShort(t)
	p := &Postgres{Dir: serverDir(t), Addr: FreeAddr(t), owner: t}
	Output(t, p.command(t, "initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"))
	p.Start(t)
	return p
}

func serverDir(t T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "kept-postgres-") // another user could not enter t.TempDir
	Check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	if os.Geteuid() == 0 {
		Check(t, os.Chown(dir, nobody, nobody))
	}
	return dir
}

func (p *Postgres) command(t T, name string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := Command(t, name, append([]string{"-D", p.Dir}, args...)...)
	cmd.Dir = p.Dir
	if os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return cmd
}

// Start serves the cluster, and waits until it has recovered.
func (p *Postgres) Start(t T) {
	t.Helper()
	host, port, err := net.SplitHostPort(p.Addr)
	Check(t, err)
	server := Start(p.owner, p.command(t, "postgres", "-h", host, "-p", port, "-c", "unix_socket_directories="))
	p.Process = server
	p.owner.Cleanup(func() { quit(server) }) // kill -9 would leave its shared memory behind
	Wait(t, "PostgreSQL at "+p.Addr, func() bool {
		if server.Exited() {
			t.Fatalf("postgres ended before it was ready")
		}
		conn, err := pgx.Connect(t.Context(), p.url("postgres", "postgres"))
		return err == nil && conn.Close(t.Context()) == nil
	})
}

// Crash ends the server with no checkpoint and no goodbye, so that its next start replays its log.
func (p *Postgres) Crash() {
	quit(p.Process)
}

func quit(server *Process) {
	server.Signal(syscall.SIGQUIT)
	<-server.exited
}

// NewDatabase returns the URL of an empty database, for its owner, who has no other privilege. Like most
// databases, it sorts text as a dictionary does, unless options of CREATE DATABASE say otherwise.
func (p *Postgres) NewDatabase(t T, options ...string) string {
	t.Helper()
	if options == nil {
		options = []string{"LOCALE_PROVIDER icu ICU_LOCALE 'en'"}
	}
	name := "kept_" + strings.ToLower(rand.Text()[:8])
	p.Admin(t, "CREATE ROLE "+name+" LOGIN")
	p.Admin(t, "CREATE DATABASE "+name+" TEMPLATE template0 OWNER "+name+" "+strings.Join(options, " "))
	return p.url(name, name)
}

// Admin runs a statement as the superuser.
func (p *Postgres) Admin(t T, statement string) {
	t.Helper()
	SQL(t, p.url("postgres", "postgres"), statement)
}

func (p *Postgres) url(user, database string) string {
	return "postgres://" + user + "@" + p.Addr + "/" + database + "?sslmode=disable"
}

// SQL runs a statement, and returns its rows as `psql --no-align` prints them.
func SQL(t T, url, statement string) string {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	Check(t, err)
	defer conn.Close(t.Context())
	results, err := conn.PgConn().Exec(t.Context(), statement).ReadAll()
	Check(t, err)
	var lines []string
	for _, row := range results[len(results)-1].Rows {
		var cells []string
		for _, cell := range row {
			cells = append(cells, string(cell))
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return strings.Join(lines, "\n")
}

// Standby starts a server that replays p's log as it comes.
func (p *Postgres) Standby(t T) *Postgres {
	t.Helper()
	standby := &Postgres{Dir: serverDir(t), Addr: FreeAddr(t), owner: t}
	Output(t, standby.command(t, "pg_basebackup", "--dbname", p.url("postgres", "postgres"),
		"--write-recovery-conf", "--checkpoint=fast", "--no-sync"))
	standby.Start(t)
	return standby
}

// TakeOver crashes the primary, and has this standby, which must be stopped, serve at its address with what it had.
func (p *Postgres) TakeOver(t T, primary *Postgres) {
	t.Helper()
	primary.Crash()
	p.Start(t)
	p.Admin(t, "SELECT pg_promote()")
	p.Crash()
	p.Addr = primary.Addr
	p.Start(t)
}
