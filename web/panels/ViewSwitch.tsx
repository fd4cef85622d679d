import type { ReactElement } from "react";
import { viewNames } from "../../lib/engine/views.ts";
import { capitalized } from "../../lib/text/notation.ts";
import { useOverview } from "../state/session.ts";
import { chooseView, useViewOptions } from "../state/views.ts";

export function ViewSwitch(): ReactElement {
  const [{ view }, { cores }] = [useViewOptions(), useOverview().lane];
  return (
    <fieldset className="view-switch" aria-label="View">
      {viewNames
        .filter((name) => name !== "cores" || cores > 1 || view === name)
        .map((name) => (
          <button key={name} type="button" aria-pressed={name === view} onClick={() => chooseView(name)}>
            {capitalized(name)}
          </button>
        ))}
    </fieldset>
  );
}
