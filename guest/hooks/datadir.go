package hooks

import (
	"cmp"
	"slices"

	"kept/guest/effect"
	"kept/guest/fence"
)

// guardDataDir keeps an agent out of Kept's data directory, which holds the operator's token and every chat's tasks.
// It needs no turn and no daemon, so it also holds for an agent that is not recorded.
func (g *Guest) guardDataDir(in *Envelope) *Result {
	if wrapsAnother(in) || !g.namesDataDir(in) {
		return nil
	}
	return refuse("it names a path in Kept's data directory, which is for the operator alone. For what is owed or was done, call " +
		"casehub_status or casehub_recall. For anything else there, such as a setting or a token, ask the person to do it in their own terminal.")
}

func (g *Guest) namesDataDir(in *Envelope) bool {
	s := &g.settings
	f := fence.Fence{Dir: s.LedgerRoot, Workspace: cmp.Or(s.Workspaces[agentOf(in)], s.Workspaces[""]), Home: s.Home, StateDir: s.StateDir}
	paths := append([]string{in.Path, in.Media}, in.Paths.Texts...)
	if in.Tool == effect.Patch {
		paths = append(paths, patchedFiles(cmp.Or(in.Patch, in.Command))...)
	} else if in.Command != "" && f.Command(in.Workdir, in.Command) {
		return true
	}
	return f.Path("", in.Workdir) || slices.ContainsFunc(paths, func(path string) bool { return f.Path(in.Workdir, path) })
}

// pathFields is the arguments of a call that may hold a path. A call that may name the data directory is urgent, and
// any other still enters the guest later, with others.
func pathFields(dataDir string) []Field {
	fields := []Field{
		text("command", maxScript, "event.params.command", "event.params.cmd"),
		text("path", maxKey, "event.params.path", "event.params.file_path", "event.params.filePath", "event.params.notebook_path",
			"event.params.file", "event.params.source"),
		text("media", maxKey, "event.params.media", "event.params.mediaUrl", "event.params.image", "event.params.pdf", "event.params.destination"),
		text("workdir", maxKey, "event.params.workdir", "event.params.cwd"),
		{Name: "paths", As: AsTexts, Max: maxScript, From: []string{
			"event.derivedPaths", "event.params.paths", "event.params.mediaUrls", "event.params.attachments", "event.params.images", "event.params.pdfs",
		}},
		text("patch", maxScript, "event.params.input", "event.params.patch"),
	}
	if dataDir == "" {
		return fields
	}
	for i := range fields {
		fields[i].Urgent = fence.Suspect(dataDir)
	}
	fields[len(fields)-1].Urgent = `(File|Move to): .*(` + fence.Suspect(dataDir) + `)` // each patch has stars of its own
	return fields
}
