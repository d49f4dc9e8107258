package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"

	"kept/host/testbed"
)

// daemon is a running ledgerd, called over connections that stay open.
type daemon struct {
	*testbed.Daemon
	t      testbed.T
	token  string
	client *http.Client
}

const unlimited = "max_live = 1000000\nttl = '24h'"

func startDaemon(t testbed.T) *daemon {
	return adopt(t, testbed.NewDaemon(t, unlimited))
}

func adopt(t testbed.T, d *testbed.Daemon) *daemon {
	d.Start(t)
	return &daemon{d, t, d.OperatorToken(t), &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}}
}

// call makes a request that must succeed. With a body it is a POST.
func (d *daemon) call(path, body string) []byte {
	method := http.MethodPost
	if body == "" {
		method = http.MethodGet
	}
	response, err := d.client.Do(d.Request(d.t, d.token, method, path, body))
	testbed.Check(d.t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK || bytes.Contains(answer, []byte(`"isError":true`)) {
		d.t.Fatalf("%s answered %d %s: %v", path, response.StatusCode, answer, err)
	}
	return answer
}

// promise opens a commitment, and returns its id.
func (d *daemon) promise(body string) string {
	var made struct{ CommitmentID string }
	testbed.Check(d.t, json.Unmarshal(d.call("/openclaw/plugin/commit", body), &made))
	return made.CommitmentID
}

// each does something n times, on several goroutines.
func each(n, workers int, do func(i int)) {
	var next atomic.Int64
	var all sync.WaitGroup
	for range workers {
		all.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	all.Wait()
}

// storeBytes is the size of a stopped daemon's tables.
func (d *daemon) storeBytes() (size float64) {
	tables, err := filepath.Glob(filepath.Join(d.Dir, "store", "*.sst"))
	testbed.Check(d.t, err)
	for _, table := range tables {
		info, err := os.Stat(table)
		testbed.Check(d.t, err)
		size += float64(info.Size())
	}
	return size
}

// anonymousMB is the memory that a process holds apart from mapped files.
func anonymousMB(t testbed.T, pid int) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	testbed.Check(t, err)
	kB, err := strconv.ParseFloat(string(regexp.MustCompile(`RssAnon:\s+(\d+)`).FindSubmatch(status)[1]), 64)
	testbed.Check(t, err)
	return kB * 1024 / 1e6
}
