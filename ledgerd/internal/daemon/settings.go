package daemon

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/wording"
)

const (
	// readEvery is the pause between two readings of ledgerd.toml. Reading it by name follows an editor's rename, a symbolic
	// link and a network file system alike.
	readEvery = 200 * time.Millisecond
	// savingTime is how long a file that is faulty, or lacks a part of the settings in force, is taken for half written.
	savingTime = 3 * time.Second
	// retainTime is how long the file must stand unchanged before a shorter retain applies. What that removes is gone for
	// good, and an editor may save "3d" on the way to "365d".
	retainTime = time.Minute
	// partsFile lists the parts of the settings that were last in force, for a start that meets a half-written file.
	partsFile = "settings-parts"
)

// errEmptied refuses a file that has lost all its settings, as a save on a full disk or in a power cut leaves it.
var errEmptied = errors.New("is empty or gone, but had settings when Kept last ran")

// save is ledgerd.toml as it was found at one moment.
type save struct {
	text     string
	modified int64 // in Unix nanoseconds, or 0 if there is no file
	failure  string
}

// settingsFile tells a file that has been saved from one that is being saved.
type settingsFile struct {
	path  string
	flags config.Settings

	last  save
	since time.Time // when last was first found
}

// read reports whether the file is as it was at the last reading.
func (f *settingsFile) read(now time.Time) (same bool) {
	var found save
	text, err := config.Read(f.path)
	if found.text = string(text); err != nil {
		found.failure = err.Error()
	}
	if info, err := os.Stat(f.path); err == nil {
		found.modified = info.ModTime().UnixNano()
	}
	if same = found == f.last && !f.since.IsZero(); !same {
		f.last, f.since = found, now
	}
	return same
}

// parse returns the settings of the last reading. whole is false while the file may be half written.
func (f *settingsFile) parse(now time.Time, inForce []string) (c *config.Config, whole bool, err error) {
	switch {
	case f.last.failure != "":
		err = errors.New(f.last.failure)
	case strings.TrimSpace(f.last.text) == "" && len(inForce) > 0:
		err = fmt.Errorf("%s %w; %s", f.path, errEmptied, wording.SettingsEmpty().Cure)
	default:
		c, err = config.ParseToServe(f.path, []byte(f.last.text), f.flags)
	}
	doubtful := err != nil || slices.ContainsFunc(inForce, func(part string) bool { return !slices.Contains(c.Parts(), part) })
	return c, !doubtful || now.Sub(f.since) >= savingTime, err
}

// LoadSettings returns the settings to start with. If the file is being saved just now, it waits for the rest.
func LoadSettings(ctx context.Context, dir datadir.Dir, flags config.Settings) (*config.Config, error) {
	known, _ := dir.Read(partsFile) // before the first start there is none
	f := settingsFile{path: dir.Path(datadir.Settings), flags: flags}
	f.read(time.Now())
	if modified := time.Unix(0, f.last.modified); f.last.modified != 0 && modified.Before(f.since) {
		f.since = modified
	}
	for {
		c, whole, err := f.parse(time.Now(), strings.Fields(known))
		if whole || known == "" {
			return c, err
		}
		if !writer.Await(ctx, nil, readEvery) {
			return nil, ctx.Err()
		}
		f.read(time.Now())
	}
}

// liveSettings puts in force each ledgerd.toml that is saved while the daemon runs.
type liveSettings struct {
	Options // with the settings of the start
	writer  *writer.Writer
	notify  func(wording.Message)

	file        settingsFile
	applied     time.Time                      // when the save that was last applied was first found
	retainWaits bool                           // that save's retain is not in force yet
	problem     atomic.Pointer[report.Problem] // why the file and the settings in force differ
}

func newLiveSettings(o Options, w *writer.Writer, notify func(wording.Message)) *liveSettings {
	return &liveSettings{Options: o, writer: w, notify: notify, file: settingsFile{path: o.Dir.Path(datadir.Settings), flags: o.Config.Flags()}}
}

func (l *liveSettings) run(ctx context.Context) {
	for writer.Await(ctx, nil, readEvery) {
		l.step(time.Now())
	}
}

// step tries a faulty file again each time, since the cure may lie elsewhere, as with a check that may not be run.
func (l *liveSettings) step(now time.Time) {
	if !l.file.read(now) {
		return
	}
	stood := now.Sub(l.file.since) >= retainTime
	if retainDue := l.retainWaits && stood; l.applied.Equal(l.file.since) && !retainDue {
		return
	}
	next, whole, err := l.file.parse(now, l.writer.Config().Parts())
	switch {
	case !whole:
	case errors.Is(err, errEmptied):
		l.report(wording.SettingsEmpty())
	case err != nil:
		l.report(wording.SettingsFaulty(err))
	default:
		l.apply(l.Config.ChangeTo(*next), stood)
	}
}

// apply puts a change in force, but a shorter retain only if the file has stood for [retainTime].
func (l *liveSettings) apply(change config.Change, stood bool) {
	was, saved := l.writer.Config().Retain, change.Config.Retain
	if l.retainWaits = !stood && saved != 0 && (was == 0 || saved < was); l.retainWaits {
		change.Config.Retain = was
		l.Log.Warn("older turns go for good once "+datadir.Settings+" has stood unchanged for a minute", "retain", saved)
	}
	noteSettings(l.Options, change.Config)
	l.writer.Configure(change.Config)
	if !l.applied.IsZero() {
		l.Log.Info("applied " + datadir.Settings)
	}
	l.applied = l.file.since
	l.report(wording.SettingsNotApplied(change.NeedRestart, change.Overridden))
}

// report tells a person of a trouble once, and has the status show it for as long as it lasts.
func (l *liveSettings) report(trouble *wording.SettingsTrouble) {
	if trouble == nil {
		l.problem.Store(nil)
		return
	}
	problem := report.Problem{Topic: "settings", What: trouble.What, Cure: trouble.Cure}
	if before := l.problem.Swap(&problem); before == nil || *before != problem {
		l.Log.Warn(trouble.What, "cure", trouble.Cure)
		l.notify(trouble.Message())
	}
}

// noteSettings keeps what the next start needs of the settings in force, in case it finds their file faulty or half written.
func noteSettings(o Options, c *config.Config) {
	for file, lines := range map[string][]string{receiversFile: c.Alerts, partsFile: c.Parts()} {
		text := strings.Join(lines, "\n")
		if known, _ := o.Dir.Read(file); known == text {
			continue
		}
		if err := o.Dir.Write(file, text); err != nil {
			o.Log.Warn("the settings were not noted, so a start with faulty ones may tell nobody", "error", err)
		}
	}
}
