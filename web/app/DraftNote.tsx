import type { ReactElement } from "react";
import { useDraftFailure } from "../state/drafts.ts";
import { saveOpenScenario } from "../state/files.ts";

/** Shows only if a change could not be saved. */
export function DraftNote(): ReactElement | null {
  const failure = useDraftFailure();
  if (!failure) return null;
  return (
    <div className="import-note">
      <p role="alert">{`${failure}, so your changes are not kept as a draft.`}</p>
      <button type="button" onClick={saveOpenScenario}>
        Download the scenario
      </button>
    </div>
  );
}
