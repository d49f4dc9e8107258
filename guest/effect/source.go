package effect

import (
	"path"
	"slices"
	"strings"

	"kept/guest/shell"
)

// sourceEndings and sourceNames are the files that a project's tests may depend on: code, and the settings of a build.
// Documents, logs and data are left out.
var (
	sourceEndings = strings.Fields(`.c .cc .cpp .cxx .h .hpp .m .mm .cs .fs .go .rs .zig .swift .java .kt .kts .scala .groovy .gradle .clj
		.js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro .py .pyi .rb .erb .php .pl .pm .lua .r .jl .dart .ex .exs .erl .hs .ml .elm
		.nim .sol .sh .bash .zsh .ps1 .sql .proto .graphql .tf .cmake .mk .csproj .toml`)
	sourceNames = strings.Fields(`makefile cmakelists.txt go.mod package.json tsconfig.json requirements.txt pom.xml gemfile composer.json`)
)

// IsSource reports whether a file is source code of the project in folder. A relative name starts there.
func IsSource(folder, name string) bool {
	inside := strings.HasPrefix(shell.Resolve(folder, name), strings.TrimSuffix(folder, "/")+"/")
	base := strings.ToLower(path.Base(name))
	return inside && (slices.Contains(sourceEndings, path.Ext(base)) || slices.Contains(sourceNames, base))
}

// ChangedFiles returns the files that a shell command, run in dir, is known to change. A script may change others.
func ChangedFiles(dir, text string) (files []string) {
	commands, _ := shell.Parse(text, map[string]string{"PWD": dir}) // what could be parsed is enough
	for _, command := range commands {
		changed, named := []string{command.Output}, operands(command.Args)
		switch name := shell.Name(command.Program); {
		case name == "tee", name == "rm", name == "mv", (name == "sed" || name == "perl") && shell.HasFlag(command.Args, "i"):
			changed = append(changed, named...)
		case name == "cp" && len(named) > 0:
			changed = append(changed, named[len(named)-1])
		}
		for _, file := range changed {
			if file != "" && !strings.Contains(file, shell.Unknown) {
				files = append(files, shell.Resolve(command.Dir, file))
			}
		}
	}
	return files
}

// PatchedFiles returns the files that a call of [Patch] adds, changes, moves or deletes.
func PatchedFiles(patch string) (files []string) {
	for line := range strings.Lines(patch) {
		for _, marker := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
			if file, found := strings.CutPrefix(strings.TrimSpace(line), marker); found {
				files = append(files, strings.TrimSpace(file))
			}
		}
	}
	return files
}

// OfPatch classes a call of [Patch]. One that deletes a file cannot be repeated on a guess.
func OfPatch(patch string) Class {
	if strings.Contains(patch, "\n*** Delete File: ") {
		return change
	}
	return localWrite
}
