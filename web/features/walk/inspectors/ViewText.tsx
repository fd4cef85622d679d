import type { ReactNode } from "react";
import { HtmlTable } from "../../../../lib/draw/HtmlTable.tsx";
import { textTablesOf } from "../../../../lib/draw/text-tables.ts";
import { notationFor } from "../../../../lib/text/notation.ts";
import { useViewData } from "../../../state/answers.ts";
import { usePreferences } from "../../../state/preferences.ts";
import { useViewOptions } from "../../../state/views.ts";
import { StepsTable } from "./StepsTable.tsx";

/** As many as the tallest picture has. */
const rows = 40;

/** The present view as real tables: its equal for a screen reader. */
export function ViewText(): ReactNode {
  const options = useViewOptions();
  const { value: shown } = useViewData(options, rows);
  const radix = usePreferences((state) => state.radix);
  if (options.view === "path") return <StepsTable />;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it.
    <section className="scrolls listing prose" aria-label="The picture as text" tabIndex={0}>
      {shown &&
        textTablesOf(shown.data, { ...shown, say: notationFor(shown.lane, radix) }).map((table) => (
          <HtmlTable key={table.title} {...table} />
        ))}
    </section>
  );
}
