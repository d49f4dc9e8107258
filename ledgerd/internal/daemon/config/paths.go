package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// inHome is the ways in which a shell user begins a path in the home directory.
var inHome = regexp.MustCompile(`^(?:~|\$HOME|\$\{HOME\})/`)

// fullPath makes a path absolute. A relative one starts at dir.
func fullPath(dir, path string) (string, error) {
	if start := inHome.FindString(path); start != "" {
		home, err := os.UserHomeDir()
		return filepath.Join(home, path[len(start):]), err
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return filepath.Abs(path)
}

// interpreter is the programs whose first argument is the file to run, if it is no option.
var interpreter = regexp.MustCompile(`^(?:(?:ba|da|z)?sh|python[\d.]*|node|ruby|perl|php)$`)

func runsScript(command []string) bool {
	return len(command) > 1 && interpreter.MatchString(filepath.Base(command[0])) && !strings.HasPrefix(command[1], "-")
}

// readCommand checks the words of a check, and gives it full paths, since it runs with no shell and in another directory.
func readCommand(typed []string, dir string) ([]string, error) {
	if len(typed) == 0 || strings.TrimSpace(typed[0]) == "" {
		return nil, errors.New(`name a program and its arguments, such as ["make", "-C", "/srv/shop", "test"]`)
	}
	command := slices.Clone(typed)
	command[0] = strings.TrimSpace(command[0])
	if len(command) == 1 && strings.Contains(strings.Split(command[0], "/")[0], " ") {
		return nil, errors.New(`no shell splits it, so give each word by itself, such as ["make", "test"]`)
	}
	for i, word := range command {
		if joinsCommands(command, i) {
			return nil, fmt.Errorf(`no shell reads the %s in it; write ["sh", "-c", "the whole line"]`, word)
		}
		full, err := fullPath(dir, word)
		if err != nil {
			return nil, err
		}
		_, notOnPath := exec.LookPath(word)
		isProgram := i == 0 && (strings.Contains(word, "/") || notOnPath != nil && exists(full))
		isScript := i == 1 && runsScript(command) && !exists(filepath.Join(os.TempDir(), word))
		// A ~/ that is not here may be meant for another machine, as with ssh.
		if isProgram || isScript || inHome.MatchString(word) && exists(full) {
			command[i] = full
		}
	}
	return command, nil
}

// joinsCommands reports whether a word of a command is a shell's operator. It is not in `cut -d | file`, nor where
// the program hands its words to a shell.
func joinsCommands(command []string, i int) bool {
	return i > 1 && i < len(command)-1 && slices.Contains([]string{"|", "&&", "||"}, command[i]) &&
		!strings.HasPrefix(command[i-1], "-") && !slices.Contains([]string{"ssh", "expr"}, filepath.Base(command[0]))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// needRunnable says why this machine cannot start a command.
func needRunnable(command []string) error {
	program, err := exec.LookPath(command[0])
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return fmt.Errorf("there is no program %q on the daemon's PATH (%s); give its full path", command[0], os.Getenv("PATH"))
	case errors.Is(err, fs.ErrNotExist) && strings.Contains(filepath.Base(command[0]), " "):
		return fmt.Errorf(`there is no file %q, and no shell splits it; give each word by itself, such as ["./check.sh", "--fast"]`, command[0])
	case errors.Is(err, fs.ErrNotExist):
		return needFile(command[0])
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%s may not be run; make it executable with chmod +x", command[0])
	case err != nil:
		return err
	case runsScript(command) && filepath.IsAbs(command[1]):
		return needFile(command[1])
	}
	return needInterpreter(program)
}

func needFile(path string) error {
	if _, err := os.Stat(path); err != nil {
		return fmt.Errorf("%s: %w; a relative path starts at the data directory", path, errors.Unwrap(err))
	}
	return nil
}

// needInterpreter checks the first line of a program that is a script. A shell forgives more there than the system does.
func needInterpreter(program string) error {
	var start []byte
	if f, err := os.Open(program); err == nil { // a program may be run without being read
		defer f.Close()
		start, _ = io.ReadAll(io.LimitReader(f, 256))
	}
	line, _, _ := strings.Cut(string(start), "\n")
	line, marked := strings.CutPrefix(line, "#!")
	words := strings.Fields(line)
	switch {
	case start == nil || !marked && bytes.IndexByte(start, 0) >= 0: // machine code
		return nil
	case !marked || len(words) == 0:
		return fmt.Errorf("%s does not begin with a line such as #!/bin/sh; add one, with no byte order mark before it", program)
	case strings.HasSuffix(line, "\r"):
		return fmt.Errorf("%s has Windows line endings, which spoil its #! line; save it with LF", program)
	case filepath.Base(words[0]) == "env" && len(words) == 2:
		words = words[1:]
	}
	if _, err := exec.LookPath(words[0]); err != nil {
		return fmt.Errorf("%s needs %s, which the daemon cannot find; install it, or mend the #! line", program, words[0])
	}
	return nil
}
