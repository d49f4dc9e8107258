package effect

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// MaxCommand is the longest command that is parsed, in bytes.
const MaxCommand = 4 << 10

// OfCommand classes a shell command. One that does several things, or that cannot be parsed, is [Other].
func OfCommand(command string) Class {
	if command == "" || len(command) >= MaxCommand {
		return Class{Effect: Other}
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return Class{Effect: Other}
	}
	s := script{Class: Class{Effect: Looks}}
	s.list(file.Stmts, true)
	return s.Class
}

// script gathers the class of a command as its statements are walked.
type script struct {
	Class
	stopsOnError, failsWithPipe bool // set -e, set -o pipefail
}

// In each of these, counts says that the node's failure would be the whole command's.

func (s *script) list(statements []*syntax.Stmt, counts bool) {
	for i, statement := range statements {
		s.statement(statement, counts && (i == len(statements)-1 || s.stopsOnError))
	}
}

func (s *script) statement(statement *syntax.Stmt, counts bool) {
	counts = counts && !statement.Background && !statement.Negated
	switch node := statement.Cmd.(type) {
	case *syntax.CallExpr:
		class := s.call(node)
		if class.Effect == Looks && slices.ContainsFunc(statement.Redirs, writesFile) {
			class.Effect = Writes
		}
		s.add(class, counts)
	case *syntax.BinaryCmd:
		passesOn := node.Op == syntax.AndStmt || node.Op != syntax.OrStmt && s.failsWithPipe || node.Op == syntax.OrStmt && exits(node.Y)
		s.statement(node.X, counts && passesOn)
		if !exits(node.Y) {
			s.statement(node.Y, counts)
		}
	case *syntax.Subshell:
		s.list(node.Stmts, counts)
	case *syntax.Block:
		s.list(node.Stmts, counts)
	case *syntax.TimeClause:
		if node.Stmt != nil {
			s.statement(node.Stmt, counts)
		}
	case nil:
	default: // a loop or a condition, whose status says little of what ran inside it
		syntax.Walk(node, func(inner syntax.Node) bool {
			nested, isStatement := inner.(*syntax.Stmt)
			if isStatement {
				s.statement(nested, false)
			}
			return !isStatement
		})
	}
	if _, isCall := statement.Cmd.(*syntax.CallExpr); !isCall && s.Effect == Looks && slices.ContainsFunc(statement.Redirs, writesFile) {
		s.add(Class{Effect: Writes}, counts)
	}
}

func (s *script) add(class Class, counts bool) {
	if class.Effect == Looks {
		return
	}
	if s.Effect != Looks && s.Effect != class.Effect {
		class.Effect = Other
	}
	s.Class = Class{Effect: class.Effect, Hidden: s.Hidden || class.Hidden || !counts, Final: s.Final || class.Final}
}

func (s *script) call(call *syntax.CallExpr) Class {
	var args []string
	for _, word := range call.Args {
		args = append(args, text(word.Parts))
	}
	for len(args) > 1 && (slices.Contains(wrappers, path.Base(args[0])) || isOption(args[0])) {
		args = args[1:]
	}
	switch {
	case len(args) == 0: // only assignments
		return Class{Effect: Looks}
	case args[0] == "set":
		flags := strings.Join(args[1:], " ")
		s.failsWithPipe = s.failsWithPipe || strings.Contains(flags, "pipefail")
		s.stopsOnError = s.stopsOnError || strings.HasPrefix(flags, "-") && strings.Contains(args[1], "e")
		return Class{Effect: Looks}
	case len(args) > 2 && slices.Contains([]string{"sh", "bash", "zsh"}, path.Base(args[0])) && strings.HasSuffix(args[1], "c"):
		return OfCommand(args[2])
	}
	return ofProgram(path.Base(args[0]), args[1:])
}

// wrappers run the program that follows their options.
var wrappers = strings.Fields(`sudo env nohup nice timeout xargs npx bunx uvx exec stdbuf`)

// isOption is true of what a wrapper may take: a flag, a number or a variable.
func isOption(arg string) bool {
	return arg != "" && (strings.ContainsAny(arg[:1], "-0123456789") || strings.Contains(arg, "="))
}

// text is a word without its quotes, and without whatever the shell would have to work out.
func text(parts []syntax.WordPart) string {
	var b strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			b.WriteString(part.Value)
		case *syntax.SglQuoted:
			b.WriteString(part.Value)
		case *syntax.DblQuoted:
			b.WriteString(text(part.Parts))
		}
	}
	return b.String()
}

func writesFile(r *syntax.Redirect) bool {
	writes := slices.Contains([]syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll}, r.Op)
	return writes && (r.N == nil || r.N.Value == "1") && !strings.HasPrefix(r.Word.Lit(), "/dev/")
}

// exits reports whether a statement is "exit 1" or the like, which passes a failure on.
func exits(statement *syntax.Stmt) bool {
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	return isCall && len(call.Args) == 2 && call.Args[0].Lit() == "exit" && call.Args[1].Lit() != "0"
}
