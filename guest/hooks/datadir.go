package hooks

import (
	"cmp"
	"slices"

	"kept/guest/effect"
	"kept/guest/fence"
)

// pathArguments is the arguments of a call that may be or contain a path, apart from its command.
type pathArguments struct {
	Path    string `from:"event.params.path event.params.file_path event.params.filePath event.params.notebook_path event.params.file event.params.source" max:"key" urgent:"path"`
	Media   string `from:"event.params.media event.params.mediaUrl event.params.image event.params.pdf event.params.destination" max:"key" urgent:"path"`
	Workdir string `from:"event.params.workdir event.params.cwd" max:"key" urgent:"path"`
	Paths   Texts  `from:"event.derivedPaths event.params.paths event.params.mediaUrls event.params.attachments event.params.images event.params.pdfs" max:"script" urgent:"path"`
	Patch   string `from:"event.params.input event.params.patch" max:"script" urgent:"patch"`
}

// guardDataDir keeps an agent out of Kept's data directory, which has the operator's token and every chat's tasks.
// It needs no turn and no daemon, so it also works for an agent that is not recorded.
func (g *Guest) guardDataDir(in *toolRequest) *Result {
	if in.PutOff || in.wrapsAnother() || !g.namesDataDir(in) {
		return nil
	}
	return refuse(fence.Refusal)
}

func (g *Guest) namesDataDir(in *toolRequest) bool {
	s := &g.settings
	f := fence.Fence{Dir: s.LedgerRoot, Workspace: cmp.Or(s.Workspaces[in.agent()], s.Workspaces[""]), Home: s.Home, StateDir: s.StateDir}
	paths := append([]string{in.Path, in.Media}, in.Paths.Texts...)
	if in.Tool == effect.Patch {
		paths = append(paths, effect.PatchedFiles(cmp.Or(in.Patch, in.Command))...)
	} else if in.Command != "" && f.Command(in.Workdir, in.Command) {
		return true
	}
	return f.Path("", in.Workdir) || slices.ContainsFunc(paths, func(path string) bool { return f.Path(in.Workdir, path) })
}
