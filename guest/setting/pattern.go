package setting

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// slips are the common ways to write a pattern that misses what it is meant for. Each has a sign by which it is known,
// and gives the pattern that was meant.
var slips = []struct {
	sign  *regexp.Regexp
	meant func(string) string
}{
	// As JavaScript writes it: /deploy/i. A plain /deploy/ may be a path.
	{regexp.MustCompile(`^/(?:[^/]+/(?:i|g|gi|ig)|(?:\^|\\b)[^/]+/)$`), func(p string) string { return p[1:strings.LastIndex(p, "/")] }},
	// Backslashes doubled where nothing halves them: 'rm\\s+-rf'.
	{regexp.MustCompile(`\\\\(?:[sdw][+*{]|b(?:$|\W))`), strings.NewReplacer(`\\`, `\`).Replace},
	// A list of words: "deploy, release" or "deploy | release".
	{regexp.MustCompile(`^[\pL\pN _-]+(?:(?:[,;]| \| |\r?\n)[\pL\pN _-]+)+$`), anyOfList},
	// A glob: "*.env" or "deploy*prod".
	{regexp.MustCompile(`^(?:\*|[^\\()[\]{}+^$]*(?:\pL\*| \* )[^|*])[^\\()[\]{}+^$]*$`), strings.NewReplacer(".*", ".*", "*", ".*", ".", `\.`, "?", ".").Replace},
	// RE2 sees the edge of a word only beside an ASCII letter or digit: `\bдеплой\b`, `\b--force`.
	{foreignEdge, func(p string) string { return foreignEdge.ReplaceAllString(p, `$1(?:^|$$|[^\pL\pN_])$2$3`) }},
}

var foreignEdge = regexp.MustCompile(`([^\x00-\x7f])\\b|\\b([^\x00-\x7f])|^\\b([-/]|\\[.$])`)

func anyOfList(p string) string {
	items := List(p)
	if len(items) < 2 || slices.ContainsFunc(items, func(item string) bool { return item[0] >= '0' && item[0] <= '9' }) {
		return p // "1,000" is no list
	}
	return strings.Join(items, "|")
}

// Pattern reads a regular expression that is to be searched for, and returns one that finds what was meant.
func Pattern(text string) (string, error) {
	// Between double quotes, TOML and JSON both read \b as a backspace.
	text = strings.Trim(strings.ReplaceAll(visible(text), "\b", `\b`), "\r\n")
	readings := []string{text}
	for _, slip := range slips {
		if last := readings[len(readings)-1]; slip.sign.MatchString(last) {
			readings = append(readings, slip.meant(last))
		}
	}
	readings = slices.DeleteFunc(readings, func(reading string) bool { return checkPattern(reading) != nil })
	if len(readings) == 0 {
		return "", checkPattern(text)
	}
	if either := "(?:" + strings.Join(readings, ")|(?:") + ")"; len(readings) > 1 && checkPattern(either) == nil {
		return either, nil
	}
	return readings[0], nil
}

var lookaround = regexp.MustCompile(`\(\?<?[=!]`)

func checkPattern(pattern string) error {
	const cure = `put a \ before characters that are meant literally`
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil && lookaround.MatchString(pattern) {
		return fmt.Errorf("`%s` looks ahead or behind, which RE2 cannot do; write it without that", pattern)
	}
	if err != nil {
		return fmt.Errorf("%w; %s", err, cure)
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err == nil && !canMatch(program) {
		return fmt.Errorf("`%s` can never match, as when text follows a $ or comes before a ^; %s", pattern, cure)
	}
	return err
}

// canMatch reports whether any text matches. It walks the program once for each kind of character on either side of
// the present place, since ^, $ and \b depend on nothing else.
func canMatch(program *syntax.Prog) bool {
	const none = -1 // before the text's start, or after its end
	kinds := []rune{none, '\n', 'a', ' '}
	type place struct {
		step          uint32
		before, after rune
	}
	seen := map[place]bool{}
	var reaches func(place) bool
	goesOn := func(step uint32, before rune) bool {
		return slices.ContainsFunc(kinds, func(after rune) bool { return reaches(place{step, before, after}) })
	}
	reaches = func(p place) bool {
		if seen[p] {
			return false
		}
		seen[p] = true
		step := &program.Inst[p.step]
		next := place{step.Out, p.before, p.after}
		switch step.Op {
		case syntax.InstMatch, syntax.InstFail:
			return step.Op == syntax.InstMatch
		case syntax.InstAlt, syntax.InstAltMatch:
			return reaches(next) || reaches(place{step.Arg, p.before, p.after})
		case syntax.InstEmptyWidth:
			return step.MatchEmptyWidth(p.before, p.after) && reaches(next)
		case syntax.InstCapture, syntax.InstNop:
			return reaches(next)
		default:
			return p.after != none && takes(step, p.after) && goesOn(step.Out, p.after)
		}
	}
	return slices.ContainsFunc(kinds, func(before rune) bool { return goesOn(uint32(program.Start), before) })
}

// takes reports whether a step may read a character of a kind: a line break, one of a word ('a'), or any other (' ').
func takes(step *syntax.Inst, kind rune) bool {
	switch {
	case len(step.Rune) != 1: // a class, which is taken to have some of each kind
		return len(step.Rune) > 0
	case step.Rune[0] == '\n':
		return kind == '\n'
	case syntax.IsWordChar(step.Rune[0]):
		return kind == 'a'
	}
	return kind == ' '
}
