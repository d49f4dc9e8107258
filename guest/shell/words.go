package shell

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxValue bounds a variable's value, which `a=$a$a` could double again and again.
const maxValue = 1 << 10

func (s *scope) assign(assignment *syntax.Assign) {
	if assignment.Array != nil {
		s.inside(assignment.Array)
	}
	value := s.word(assignment.Value)
	if assignment.Name == nil || assignment.Naked {
		return
	}
	if assignment.Append || assignment.Array != nil || len(value) > maxValue {
		value = Unknown
	}
	s.variables[assignment.Name.Value] = value
}

func (s *scope) words(words []*syntax.Word) (texts []string) {
	for _, word := range words {
		texts = append(texts, s.word(word))
	}
	return texts
}

// word returns the text of a word, and adds the commands that are substituted in it.
func (s *scope) word(word *syntax.Word) string {
	if word == nil || len(word.Parts) == 0 {
		return ""
	}
	text := s.text(word.Parts, false)
	if first, unquoted := word.Parts[0].(*syntax.Lit); unquoted && strings.HasPrefix(first.Value, "~") {
		return WithHome(text, s.variables["HOME"])
	}
	return text
}

// WithHome fills in the ~ or ~user that begins a path. Any other path is returned as it is.
func WithHome(name, home string) string {
	first, _, _ := strings.Cut(name, "/")
	if home != "" && (first == "~" || first == "~"+path.Base(home)) {
		return home + name[len(first):]
	}
	return name
}

func (s *scope) text(parts []syntax.WordPart, quoted bool) string {
	var b strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			b.WriteString(unescape(part.Value, quoted))
		case *syntax.SglQuoted:
			b.WriteString(part.Value)
		case *syntax.DblQuoted:
			b.WriteString(s.text(part.Parts, true))
		case *syntax.ParamExp:
			b.WriteString(s.variable(part))
		case *syntax.CmdSubst:
			b.WriteString(s.output(part.Stmts))
		default:
			s.inside(part)
			b.WriteString(Unknown)
		}
	}
	return b.String()
}

// unescape takes off the backslashes that the shell would. Between double quotes, most stay.
func unescape(text string, quoted bool) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var b strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (!quoted || strings.ContainsRune("\"\\$`", rune(text[i+1]))) {
			i++
		}
		b.WriteByte(text[i])
	}
	return b.String()
}

// variable works out $NAME, and ${NAME:-default} for a variable that is known or else as if it were not set.
func (s *scope) variable(expansion *syntax.ParamExp) string {
	if expansion.Param == nil {
		return Unknown
	}
	value, known := s.variables[expansion.Param.Value]
	switch exp := expansion.Exp; {
	case expansion.Length || expansion.Excl || expansion.Index != nil || expansion.Slice != nil || expansion.Repl != nil:
	case exp == nil && known:
		return value
	case exp != nil && (exp.Op == syntax.DefaultUnset || exp.Op == syntax.DefaultUnsetOrNull):
		if fallback := s.word(exp.Word); !known {
			return fallback
		}
		return value
	}
	s.inside(expansion)
	return Unknown
}

// output runs a substitution. Only what pwd prints can be known.
func (s *scope) output(statements []*syntax.Stmt) string {
	before := len(s.commands)
	s.child().list(statements, false)
	if ran := s.commands[before:]; len(ran) == 1 && ran[0].Program == "pwd" && ran[0].Dir != "" {
		return ran[0].Dir
	}
	return Unknown
}
