import type { ReactElement } from "react";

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
