package plugin_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"driftscan/internal/base/parallel"
	"driftscan/internal/live/plugin"
	"driftscan/internal/testing/plugintest"
)

func TestMain(m *testing.M) {
	if os.Getenv(plugintest.FolderVariable) != "" {
		plugintest.Serve()
		return
	}
	m.Run()
}

type fake struct {
	*plugin.Provider
	folder string
}

func start(ctx context.Context, t *testing.T, options plugin.Options) fake {
	folder := t.TempDir()
	const live = `{"fine": {"tier": "GOLD"}, "crashing": "crash", "hanging": "hang"}`
	if err := os.WriteFile(filepath.Join(folder, "live.json"), []byte(live), 0o600); err != nil {
		t.Fatal(err)
	}
	options.Program, options.Env = os.Args[0], []string{plugintest.FolderVariable + "=" + folder}
	provider, err := plugin.Start(ctx, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(provider.Close)
	return fake{provider, folder}
}

func (f fake) tierOf(ctx context.Context, id string) (string, error) {
	schema, err := f.Schema("google_widget")
	if err != nil {
		return "", err
	}
	stored, err := f.Upgrade(ctx, schema, plugin.Stored{SchemaVersion: 1, JSON: fmt.Appendf(nil, `{"id": %q}`, id)})
	if err != nil {
		return "", err
	}
	live, err := f.Read(ctx, schema, plugin.Object{Value: stored})
	if err != nil {
		return "", err
	}
	return live.Value.GetAttr("tier").AsString(), nil
}

func (f fake) wantNoneRunning(t *testing.T, atLeastStarted int) {
	t.Helper()
	f.Close()
	started, running := plugintest.Processes(f.folder)
	if started < atLeastStarted || running > 0 {
		t.Errorf("%d processes were started, and %d still run", started, running)
	}
}

func TestACrashCostsOnlyTheCallThatCausesIt(t *testing.T) {
	var trace []string
	f := start(t.Context(), t, plugin.Options{OnCrash: func(lines []string) { trace = lines }})
	ids := strings.Fields(strings.Repeat("fine ", 10) + "crashing" + strings.Repeat(" fine", 30))
	parallel.Map(ids, 16, func(id string) bool {
		tier, err := f.tierOf(t.Context(), id)
		if id == "fine" && tier != "GOLD" || id == "crashing" && !errors.Is(err, plugin.ErrCrashed) {
			t.Errorf("%s: %q, %v", id, tier, err)
		}
		return true
	})
	f.wantNoneRunning(t, 2)
	if len(trace) == 0 || trace[0] != "panic: the fake provider fell over" {
		t.Errorf("the trace is %q", trace)
	}
}

func TestAHungProviderIsStartedAgain(t *testing.T) {
	f := start(t.Context(), t, plugin.Options{Timeout: 3 * time.Second})
	_, err := f.tierOf(t.Context(), "hanging")
	if err == nil || !strings.Contains(err.Error(), "no answer in 3s") {
		t.Errorf("the hang gave %v", err)
	}
	tier, err := f.tierOf(t.Context(), "fine")
	if tier != "GOLD" {
		t.Errorf("the next read gave %q, %v", tier, err)
	}
	f.wantNoneRunning(t, 2)
}

func TestAnInterruptionEndsTheCallAndTheProcess(t *testing.T) {
	interrupted := errors.New("interrupted")
	ctx, interrupt := context.WithCancelCause(t.Context())
	f := start(ctx, t, plugin.Options{})
	time.AfterFunc(50*time.Millisecond, func() { interrupt(interrupted) })
	if _, err := f.tierOf(ctx, "hanging"); !errors.Is(err, interrupted) {
		t.Errorf("got %v", err)
	}
	f.wantNoneRunning(t, 1)
}
