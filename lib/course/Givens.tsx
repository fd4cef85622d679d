import type { ReactElement } from "react";
import { HtmlTable } from "../draw/HtmlTable.tsx";
import type { Statement } from "./exercise.ts";

/** The same on screen, on paper and in Moodle. */
export function Givens({ text, tables }: Omit<Statement, "blanks">): ReactElement {
  return (
    <div className="givens">
      {[...text.entries()].map(([number, paragraph]) => (
        <p key={number}>{paragraph}</p>
      ))}
      {tables.map((table) => (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it.
        <div key={table.title} className="scrolls" tabIndex={0}>
          <HtmlTable {...table} />
        </div>
      ))}
    </div>
  );
}
