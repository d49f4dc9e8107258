// Package setting reads the names, patterns and gate rules of a setting as people type them, for both the plugin's
// settings and ledgerd.toml.
//
// What is written always keeps its literal meaning. If the writer plainly meant something else, that counts too:
// "ops, main" is also two agents. What could never match is an error that names the cause.
package setting

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"kept/guest/risk"
)

// Globs is every way to read a setting that names things. A name matches if it matches one of them.
type Globs []string

// Matcher returns the test of whether a name matches.
func (globs Globs) Matcher() func(name string) bool {
	var each []*regexp.Regexp
	for _, glob := range globs {
		each = append(each, risk.Glob(glob))
	}
	return func(name string) bool {
		return slices.ContainsFunc(each, func(glob *regexp.Regexp) bool { return glob.MatchString(name) })
	}
}

// Covers reports whether every name that matches other also matches globs, as "morning *" covers "morning mail*".
func (globs Globs) Covers(other Globs) bool {
	matches := globs.Matcher()
	return !slices.ContainsFunc(other, func(glob string) bool {
		return !matches(strings.ReplaceAll(glob, "*", "**")) // so that one ? does not cover a *
	})
}

// List splits a list that was typed as one string, such as "a, b" or "[a; b]".
func List(text string) (items []string) {
	text = visible(text)
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		text = text[1 : len(text)-1]
	}
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(",;|\n，、", r) }) {
		if item = strings.Trim(item, " \t\r\"'“”‘’"); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// visible drops what a paste brings along unseen, and makes a no-break space a plain one.
func visible(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Cf, r):
			return -1
		case unicode.Is(unicode.Zs, r):
			return ' '
		}
		return r
	}, text)
}

var (
	choice      = regexp.MustCompile(`\((?:\?:)?([^()]*\|[^()]*)\)|\{([^{}]*,[^{}]*)\}`)
	regexpMarks = strings.NewReplacer(".*", "*", ".+", "?*", `\.`, ".", `\-`, "-")
)

// Names reads a glob for names that may hold any character, as those of routines do. It may also be a list, or the
// kind of regular expression that a glob can say: "^ops-(eu|us).*" is "ops-eu*" and "ops-us*".
func Names(text string) Globs {
	return append(Globs{strings.TrimSpace(text)}, meant(text)...)
}

// maxChoices bounds how many globs one text becomes.
const maxChoices = 2

// meant returns the globs that a list, or a text with choices such as (a|b) or {a,b}, stands for.
func meant(text string) (globs Globs) {
	if at := choice.FindStringIndex(text); at != nil && strings.Count(text, "(")+strings.Count(text, "{") <= maxChoices {
		for _, option := range List(strings.TrimPrefix(text[at[0]+1:at[1]-1], "?:")) {
			globs = append(globs, meant(text[:at[0]]+option+text[at[1]:])...)
		}
		return globs
	}
	for _, item := range List(text) {
		globs = append(globs, regexpMarks.Replace(strings.TrimSuffix(strings.TrimPrefix(item, "^"), "$")))
	}
	return globs
}

// ids is [Names] for ids, which as a rule have no spaces. So "ops bot" is also two ids, or the id "ops-bot". An empty
// text is every id. With an error it still returns what it could read.
func ids(text, forbidden, joiner string) (Globs, error) {
	if strings.TrimSpace(text) == "" {
		return Globs{"*"}, nil
	}
	globs := Names(text)
	if len(globs) == 1 {
		return globs, fmt.Errorf("%q names nothing; write a name, or * for all", text)
	}
	var err error
	for _, glob := range globs[1:] {
		words := strings.Fields(glob)
		switch {
		case strings.HasPrefix(glob, "!") || len(words) > 1 && slices.Contains([]string{"not", "all"}, strings.ToLower(words[0])):
			err = fmt.Errorf("%q can never match, since a glob cannot leave a name out; list the names that it should match", text)
		case strings.ContainsAny(glob, forbidden):
			err = fmt.Errorf(`%q can never match, since it is a glob and no regular expression; use * and ?, or a list such as "a, b"`, text)
		case len(words) > 1:
			globs = append(append(globs, words...), strings.Join(words, joiner))
		}
	}
	return globs, err
}

// agentID finds the id in "@main", "main@local" and the session key "agent:main:main".
var agentID = regexp.MustCompile(`(?i)^(?:@(.+)|(.*[^*])@local|agent:([^:]+).*)$`)

// Agents reads a setting that names agents.
func Agents(text string) (Globs, error) {
	globs, err := ids(text, `\[]{}^$`, "-")
	for _, glob := range globs {
		if agentID.MatchString(glob) {
			globs = append(globs, agentID.ReplaceAllString(glob, "$1$2$3"))
		}
	}
	return globs, err
}

// UnknownAgents returns each name in a setting that matches none of the known agents.
func UnknownAgents(text string, known []string) (unknown []string) {
	for _, name := range meant(text) {
		if globs, err := Agents(name); err == nil && !slices.ContainsFunc(known, globs.Matcher()) {
			unknown = append(unknown, name)
		}
	}
	return unknown
}

// toolSpellings turn other names for a tool into the name that its hooks have.
var toolSpellings = []struct {
	typed *regexp.Regexp
	name  string
}{
	{regexp.MustCompile(`(?i)^(?:bash|shell)$`), "exec"},
	{regexp.MustCompile(`(?i)^cron$`), "automations"},
	{regexp.MustCompile(`(?i)^mcp__(.+__.+)$`), "$1"},
	{regexp.MustCompile(`^([\w-]+)[.:/]([\w*-]+)$`), "${1}__$2"},
	{regexp.MustCompile(`(?i)^casehub_.+$`), "kept__$0"},
}

// Tools reads a setting that names tools.
func Tools(text string) (Globs, error) {
	globs, err := ids(text, `\{}^$`, "_")
	for _, glob := range globs {
		if strings.HasPrefix(strings.ToLower(glob), "group:") {
			err = fmt.Errorf(`%q can never match, since Kept does not know OpenClaw's groups; list the tools, such as "write, edit"`, text)
		}
		for _, s := range toolSpellings {
			if s.typed.MatchString(glob) {
				globs = append(globs, s.typed.ReplaceAllString(glob, s.name))
			}
		}
	}
	return globs, err
}
