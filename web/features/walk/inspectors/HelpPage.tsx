import type { ReactElement } from "react";
import { glossary } from "../../../../lib/text/glossary.ts";
import { usePreferences } from "../../../state/preferences.ts";
import { Terms } from "../../../ui/Terms.tsx";
import { shortcuts } from "../shortcuts.ts";

export function HelpPage(): ReactElement {
  const letterKeys = usePreferences((state) => state.letterKeys);
  return (
    <div className="scrolls help">
      <div>
        <h3>Keys</h3>
        <label>
          <input
            type="checkbox"
            checked={letterKeys}
            onChange={(event) => usePreferences.setState({ letterKeys: event.target.checked })}
          />{" "}
          Single letters are shortcuts
        </label>
        <Terms
          terms={[
            ...shortcuts.map(({ shown, does }) => [shown, does]),
            ["+ and −", "Zoom, in Memory"],
            ["↑ and ↓", "Go through a picture’s parts"],
          ]}
        />
      </div>
      <div>
        <h3>Words</h3>
        <Terms terms={glossary} />
      </div>
    </div>
  );
}
