import type { ReactElement } from "react";
import { glossary } from "../../narration/glossary.ts";
import { useWalk } from "../context.ts";
import { shortcuts } from "../keys.ts";

export function HelpPage(): ReactElement {
  const { preferences, setPreferences } = useWalk();
  return (
    <div className="scrolls help">
      <div>
        <h3>Keys</h3>
        <label>
          <input
            type="checkbox"
            checked={preferences.letterKeys}
            onChange={(event) => setPreferences({ letterKeys: event.target.checked })}
          />{" "}
          Single letters are shortcuts
        </label>
        <Terms terms={shortcuts.map(({ shown, does }) => [shown, does])} />
      </div>
      <div>
        <h3>Words</h3>
        <Terms terms={glossary} />
      </div>
    </div>
  );
}

export function Terms({ terms }: { terms: string[][] }): ReactElement {
  return (
    <dl>
      {terms.map(([term, meaning]) => (
        <div key={term}>
          <dt>{term}</dt>
          <dd>{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}
