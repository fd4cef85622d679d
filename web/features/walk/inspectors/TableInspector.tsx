import { type ReactElement, useCallback, useState } from "react";
import { splitAddress } from "../../../../lib/draw/geometry.ts";
import { formatOf, indexBits } from "../../../../lib/draw/layers.ts";
import { sameEntry } from "../../../../lib/draw/scene.ts";
import type { TableRef } from "../../../../lib/engine/generated.ts";
import { useAnswer } from "../../../state/answers.ts";
import { useNotation, useOverview } from "../../../state/session.ts";
import { selectEntry, useWalkScreen } from "../../../state/walk.ts";
import { walkEngine } from "../../../state/walk-engine.ts";
import { VirtualTable } from "../../../ui/VirtualTable.tsx";
import { verdictText } from "../details/EntryDetails.tsx";

const page = 64;
/** A browser cannot scroll through all of a flat table, so the list has that many around the entry. */
const mostRows = 2 ** 18;

/** Every entry of one table, as it is at this step. */
export function TableInspector({ table }: { table: TableRef }): ReactElement | null {
  const say = useNotation();
  const overview = useOverview();
  const selected = useWalkScreen((state) => state.selected);
  const [firstInView, setFirstInView] = useState(0);
  const format = formatOf(table.layer, overview.lane);
  const selectedIndex = Number(splitAddress(table.input, format, [format.indexBits.length])[0]?.value);
  const skipped = table.level === format.indexBits.length ? selectedIndex - (selectedIndex % mostRows) : 0;
  const first = skipped + firstInView - (firstInView % page);
  const view = useAnswer(
    useCallback(async () => (await walkEngine()).engine.table(table, first, 2 * page), [table, first]),
  );
  if (view === null) return <p className="description">This machine has no such table at this step.</p>;
  if (!view) return null;
  const row = (position: number) => {
    const index = skipped + position;
    const entry = view.rows[index - (view.rows[0]?.index ?? 0)];
    if (!entry) return { cells: [] };
    const { input, value, verdict, rights } = entry;
    const cells = [
      <button key="index" type="button" className="link" onClick={() => selectEntry({ ...table, input })}>
        {say.field(index, indexBits(format, table.level))}
      </button>,
      say.number(input),
      say.number(value),
      "address" in verdict ? rights : "",
      verdictText(verdict, table, say),
    ];
    return { cells, current: selected ? sameEntry(selected, { ...table, input }) : index === view.index };
  };
  const columns = ["index", `from ${say.space(say.input(table.layer))}`, "entry", "rights", "meaning"];
  return (
    <VirtualTable
      name="Entries"
      columns={columns}
      count={Math.min(view.entries, mostRows)}
      centre={view.index - skipped}
      row={row}
      onRange={setFirstInView}
    />
  );
}
