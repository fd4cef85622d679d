import type { ReactElement } from "react";
import type { Fact } from "../../../../lib/schemes/display.ts";

/** Named values in rows, of which the last is the outcome. A fact that does not apply is `false`. */
export function Facts({ tone, facts }: { tone: string; facts: (Fact | false)[] }): ReactElement {
  const shown = facts.filter((fact) => fact !== false);
  return (
    <div className={`rows ${tone}`}>
      {shown.map((fact) => (
        <div key={fact[0]} aria-current={fact === shown.at(-1)}>
          <small>{fact[0]}</small>
          <span>{fact[1]}</span>
        </div>
      ))}
    </div>
  );
}
