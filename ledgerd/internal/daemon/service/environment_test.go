package service

import (
	"maps"
	"strings"
	"testing"

	"kept/host/testbed"
	"kept/ledgerd/internal/daemon/datadir"
)

func TestASavedValueIsReadAsItWas(t *testing.T) {
	s := &Service{dir: datadir.Dir(t.TempDir())}
	want := map[string]string{"PGPASSWORD": `"quoted"`, "PGAPPNAME": " spaced ", "PGOPTIONS": "-c a=b #c", "https_proxy": ""}
	shell := []string{"KEPT_TOKEN=secret", "CLAUDECODE=1", "PGUSER=two\nPATH=lines"}
	for name, value := range want {
		shell = append(shell, name+"="+value)
	}
	testbed.Check(t, s.saveEnvironment(shell))
	if got, err := s.environment(); !maps.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestTheFileAsPeopleSaveIt(t *testing.T) {
	s := &Service{dir: datadir.Dir(t.TempDir())}
	testbed.Check(t, writeFile(s.environmentFile(), []byte("\ufeff# mine\r\n\r\nexport TZ = 'UTC' \r\nGOGC=50"), 0o600))
	if got, err := s.environment(); !maps.Equal(got, map[string]string{"TZ": "UTC", "GOGC": "50"}) {
		t.Errorf("got %q, %v", got, err)
	}
	testbed.Check(t, writeFile(s.environmentFile(), []byte("PGPASSWORD: hunter2"), 0o600))
	if _, err := s.environment(); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("a line that is not NAME=value gave %v", err)
	}
}
