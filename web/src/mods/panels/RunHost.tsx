import type { ComponentType } from "preact";
import { useEffect, useErrorBoundary, useState } from "preact/hooks";
import { reportFailure } from "../../shell/ui/Notices";
import { text } from "../messages";
import type { RunPanelProps, Script } from "../run";
import type { Studio } from "../studio";

type RunPanel = ComponentType<RunPanelProps>;

const PANELS = import.meta.glob<RunPanel>("../*/RunPanel.tsx", { import: "default" });
const FOLDERS = { bos: "unit", torque: "torque", bmcl: "bmcl" };

/** The run panel of the running script's language, which is fetched when it is first needed. */
export function RunHost({ studio }: { studio: Studio }) {
  const script = studio.running.value?.script;
  return (
    <div class="mod-run" role="region" aria-label={text().panes.run}>
      {script ? (
        <Loaded key={script.path} studio={studio} script={script} />
      ) : (
        <p class="panel empty">{text().nothingRuns}</p>
      )}
    </div>
  );
}

function Loaded({ studio, script }: { studio: Studio; script: Script }) {
  const [loaded, setLoaded] = useState<{ Panel: RunPanel } | undefined>(undefined);
  // The editor, and with it the user's work, must outlive a panel that fails.
  const [failure] = useErrorBoundary((error) => console.error(error)) as [unknown, unknown];
  useEffect(() => {
    const load = PANELS[`../${FOLDERS[script.language]}/RunPanel.tsx`];
    load?.().then((Panel) => setLoaded({ Panel }), reportFailure);
  }, [script.language]);

  if (failure instanceof Error) return <p class="panel empty">{failure.message}</p>;
  if (!loaded) return <p class="panel empty" aria-busy />;
  const { mod, revision, filesRevision, breakpoints, showPresent, showFaults, goTo } = studio;
  const props = {
    mod,
    script,
    revision,
    filesRevision,
    breakpoints,
    showPresent,
    showFaults,
    goTo,
  };
  return <loaded.Panel {...props} />;
}
