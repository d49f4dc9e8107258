package main

import (
	"encoding/xml"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// These stand in for the service managers, and hide the real ones from every script. A manager runs if the file
// `manager` in the home directory names it. It starts a service from its definition, with no other environment than
// that gives, and never restarts one. All calls are written to the file `calls`.

func inHome(path ...string) string {
	return filepath.Join(os.Getenv("HOME"), filepath.Join(path...))
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// answerAs returns the arguments that are no flags.
func answerAs(manager string) []string {
	if running, _ := os.ReadFile(inHome("manager")); strings.TrimSpace(string(running)) != manager {
		log.Fatal("Failed to connect to bus")
	}
	calls, _ := os.ReadFile(inHome("calls"))
	must(os.WriteFile(inHome("calls"), fmt.Appendln(calls, strings.Join(os.Args[1:], " ")), 0o600))
	return slices.DeleteFunc(os.Args[1:], func(arg string) bool { return strings.HasPrefix(arg, "--") })
}

type standInService string

func (s standInService) pid() int {
	return livePID(inHome(string(s) + ".pid"))
}

func livePID(file string) int {
	text, _ := os.ReadFile(file)
	if pid, err := strconv.Atoi(string(text)); err == nil && syscall.Kill(pid, 0) == nil {
		return pid
	}
	return 0
}

func (s standInService) start(command, environment []string) {
	if s.pid() != 0 {
		return
	}
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = append([]string{"HOME=" + inHome(), "GORACE=atexit_sleep_ms=0"}, environment...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	must(cmd.Start())
	must(os.WriteFile(inHome(string(s)+".pid"), []byte(strconv.Itoa(cmd.Process.Pid)), 0o600))
}

func (s standInService) stop() {
	if pid := s.pid(); pid != 0 {
		_ = syscall.Kill(pid, syscall.SIGTERM) // it may have ended just now
	}
	must(os.RemoveAll(inHome(string(s) + ".pid")))
}

// endServices ends those that a failed script has left running.
func endServices(home string) {
	files, _ := filepath.Glob(filepath.Join(home, "*.pid"))
	for _, file := range files {
		if pid := livePID(file); pid != 0 {
			_ = syscall.Kill(pid, syscall.SIGTERM) // it may have ended just now
		}
	}
}

func systemctl() {
	args := answerAs("systemd")
	unit := args[len(args)-1]
	service, file := standInService(strings.TrimSuffix(unit, ".service")), inHome(".config/systemd/user", unit)
	wanted := filepath.Join(filepath.Dir(file), "default.target.wants", unit)
	switch args[0] {
	case "enable":
		must(errors.Join(os.RemoveAll(wanted), os.MkdirAll(filepath.Dir(wanted), 0o700), os.Symlink(file, wanted)))
	case "disable":
		must(os.Remove(wanted))
	case "start":
		service.start(wordsOfUnit(file, "ExecStart"), wordsOfUnit(file, "Environment"))
	case "stop":
		service.stop()
	case "show":
		fmt.Println(service.pid())
	}
}

var wordOfUnit = regexp.MustCompile(`"(\\.|[^"])*"|'[^']*'|\S+`)

func wordsOfUnit(file, key string) (words []string) {
	text, err := os.ReadFile(file)
	must(err)
	for _, line := range regexp.MustCompile(`(?m)^`+key+`=(.*)`).FindAllStringSubmatch(string(text), -1) {
		for _, word := range wordOfUnit.FindAllString(strings.ReplaceAll(line[1], "%%", "%"), -1) {
			if unquoted, err := strconv.Unquote(word); err == nil {
				word = unquoted
			} else {
				word = strings.Trim(word, "'")
			}
			if key == "ExecStart" {
				word = strings.ReplaceAll(word, "$$", "$")
			}
			words = append(words, word)
		}
	}
	return words
}

func loginctl() {
	if answerAs("systemd")[0] == "enable-linger" {
		must(os.WriteFile(inHome("linger"), []byte("yes"), 0o600))
	}
	lingers, _ := os.ReadFile(inHome("linger"))
	fmt.Println(string(lingers))
}

// launchctl keeps a copy of each property list that it has loaded, and so misses a later change as launchd does.
func launchctl() {
	args := answerAs("launchd")
	last := args[len(args)-1]
	service := standInService(strings.TrimSuffix(filepath.Base(last), ".plist"))
	loaded := inHome(string(service) + ".loaded")
	text, notLoaded := os.ReadFile(loaded)
	switch {
	case args[0] == "enable" || strings.Count(last, "/") == 1: // the domain alone
	case args[0] == "bootstrap" && notLoaded == nil:
		log.Fatal("Bootstrap failed: 5: Input/output error")
	case args[0] == "bootstrap":
		text, err := os.ReadFile(last)
		must(errors.Join(err, os.WriteFile(loaded, text, 0o600)))
		service.start(readPropertyList(text))
	case notLoaded != nil:
		log.Fatal("Could not find service")
	case args[0] == "kickstart":
		service.start(readPropertyList(text))
	case args[0] == "bootout":
		service.stop()
		must(os.Remove(loaded))
	case args[0] == "print" && service.pid() != 0:
		fmt.Printf("%s = {\n\tstate = running\n\tpid = %d\n}\n", last, service.pid())
	}
}

func readPropertyList(text []byte) (command, environment []string) {
	var list struct {
		Command []string `xml:"dict>array>string"`
		Names   []string `xml:"dict>dict>key"`
		Values  []string `xml:"dict>dict>string"`
	}
	must(xml.Unmarshal(text, &list))
	for i, value := range list.Values {
		environment = append(environment, list.Names[i]+"="+value)
	}
	return list.Command, environment
}
