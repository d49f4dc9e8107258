// Package shell lists the programs that a shell command would run. It runs nothing and reads no file.
//
// It sees through pipes, lists, loops, substitutions and wrappers: `sudo sh -c "cd /srv && ls $(date)"` runs date, cd
// and ls. What is inside a script's file, it cannot know.
package shell

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// Unknown stands in a word for a part that only a running shell can work out, such as $1.
const Unknown = "\uFFFD"

// Command is one run of one program.
type Command struct {
	// Program is its name as written. It is empty for what runs nothing itself: a redirection alone, the words of a
	// loop, or a wrapper with its options.
	Program string
	// Args are without their quotes. Known variables and ~ are filled in, and patterns such as *.go are left as they are.
	Args []string
	// Dir is the directory in which it runs, if the variable PWD was given.
	Dir string
	// Input is its here-document.
	Input string
	// Files are all that it is redirected from or to, and Output is the one that gets its standard output.
	Files  []string
	Output string
	// Counts says that if it fails, the whole command fails. That is not so for npm in `npm test | tail`.
	Counts bool
}

// Parse returns the commands of a script in order, given the variables that are known. If a part cannot be parsed,
// it returns the commands before that part, and false.
func Parse(text string, variables map[string]string) (commands []Command, whole bool) {
	s := scope{result: &result{}, variables: map[string]string{}}
	maps.Copy(s.variables, variables)
	s.script(text, true)
	return s.commands, !s.broken
}

// parsers are kept, since a new one has buffers that cost more than parsing a short command.
var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// maxScripts bounds the scripts inside one command, such as those of `sh -c`.
const maxScripts = 32

type result struct {
	commands []Command
	scripts  int
	broken   bool
}

// scope is the state of one shell process. In its methods, counts is as in [Command].
type scope struct {
	*result
	variables                   map[string]string
	stopsOnError, failsWithPipe bool // set -e, set -o pipefail
}

// child is a process whose variables and directory do not reach its parent.
func (s *scope) child() *scope {
	child := *s
	child.variables = maps.Clone(s.variables)
	return &child
}

func (s *scope) script(text string, counts bool) {
	if s.scripts++; s.scripts > maxScripts {
		s.broken = true
		return
	}
	var statements []*syntax.Stmt
	parser := parsers.Get().(*syntax.Parser)
	for statement, err := range parser.StmtsSeq(strings.NewReader(text)) {
		s.broken = s.broken || err != nil
		if statement != nil {
			statements = append(statements, statement)
		}
	}
	parsers.Put(parser)
	s.list(statements, counts)
}

func (s *scope) list(statements []*syntax.Stmt, counts bool) {
	for i, statement := range statements {
		s.statement(statement, counts && (i == len(statements)-1 || s.stopsOnError))
	}
}

func (s *scope) statement(statement *syntax.Stmt, counts bool) {
	counts = counts && !statement.Background && !statement.Negated
	command := s.redirected(statement.Redirs)
	command.Counts = counts
	switch node := statement.Cmd.(type) {
	case *syntax.CallExpr:
		s.call(node, command)
		return
	case *syntax.BinaryCmd:
		s.pair(node, counts)
	case *syntax.Subshell:
		s.child().list(node.Stmts, counts)
	case *syntax.Block:
		s.list(node.Stmts, counts)
	case *syntax.TimeClause:
		if node.Stmt != nil {
			s.statement(node.Stmt, counts)
		}
	case nil:
	default:
		s.inside(node)
	}
	if command.Files != nil {
		s.commands = append(s.commands, command)
	}
}

// pair takes two statements that are joined by &&, || or a pipe.
func (s *scope) pair(node *syntax.BinaryCmd, counts bool) {
	switch node.Op {
	case syntax.AndStmt:
		s.statement(node.X, counts)
		s.statement(node.Y, counts)
	case syntax.OrStmt:
		passesOn := exitsWithFailure(node.Y)
		s.statement(node.X, counts && passesOn)
		if !passesOn {
			s.statement(node.Y, false) // a success does not show that it ran
		}
	default:
		s.statement(node.X, counts && s.failsWithPipe)
		s.statement(node.Y, counts)
	}
}

// inside takes a loop, a condition or a declaration, whose status says little of what ran inside it.
func (s *scope) inside(outer syntax.Node) {
	syntax.Walk(outer, func(inner syntax.Node) bool {
		switch node := inner.(type) {
		case *syntax.Stmt:
			s.statement(node, false)
		case *syntax.Assign:
			s.assign(node)
		case *syntax.WordIter:
			delete(s.variables, node.Name.Value)
			s.commands = append(s.commands, Command{Args: s.words(node.Items), Dir: s.variables["PWD"]})
		default:
			return true
		}
		return false
	})
}

func (s *scope) redirected(redirects []*syntax.Redirect) Command {
	command := Command{Dir: s.variables["PWD"]}
	for _, r := range redirects {
		word := s.word(r.Word)
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			command.Input = s.word(r.Hdoc)
		case syntax.WordHdoc:
			command.Input = word
		case syntax.DplIn, syntax.DplOut:
		default:
			command.Files = append(command.Files, word)
			if r.Op != syntax.RdrIn && (r.N == nil || r.N.Value == "1") {
				command.Output = word
			}
		}
	}
	return command
}

func (s *scope) call(call *syntax.CallExpr, command Command) {
	words := s.words(call.Args)
	if len(words) > 0 && len(call.Assigns) > 0 { // these variables are for one program
		s = s.child()
	}
	for _, assignment := range call.Assigns {
		s.assign(assignment)
	}
	s.run(words, command)
}

// run adds the command that words spell. command holds all else that is known of it.
func (s *scope) run(words []string, command Command) {
	if len(words) > 0 {
		command.Program, command.Args = words[0], words[1:]
	}
	if s.unwrap(command) {
		return
	}
	s.commands = append(s.commands, command)
	switch command.Program {
	case "set":
		s.setOptions(command.Args)
	case "cd", "pushd":
		target := s.variables["HOME"]
		if len(command.Args) > 0 {
			target = command.Args[len(command.Args)-1]
		}
		s.variables["PWD"] = Resolve(command.Dir, target)
	}
}

func (s *scope) setOptions(args []string) {
	s.failsWithPipe = s.failsWithPipe || slices.Contains(args, "pipefail")
	s.stopsOnError = s.stopsOnError || HasFlag(args, "e")
}

// Resolve returns the clean path that name stands for in the directory dir.
func Resolve(dir, name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(dir, name)
}

// HasFlag reports whether args hold one of some one-letter options, alone or with others: -d is in -sd.
func HasFlag(args []string, letters string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		flags, isOption := strings.CutPrefix(arg, "-")
		if end := strings.IndexAny(flags, "-./=:@{ "); end >= 0 { // a value, or a long option
			flags = flags[:end]
		}
		return isOption && strings.ContainsAny(flags, letters)
	})
}

// exitsWithFailure reports whether a statement is "exit 1" or the like.
func exitsWithFailure(statement *syntax.Stmt) bool {
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	return isCall && len(call.Args) == 2 && call.Args[0].Lit() == "exit" && strings.Trim(call.Args[1].Lit(), "0") != ""
}
