import { type ReactElement, useState } from "react";
import type { Listing, Row } from "../../../../lib/engine/generated.ts";
import { counted } from "../../../../lib/engine/quantities.ts";
import { cellText, rowRemark } from "../../../../lib/text/cells.ts";
import { useListings } from "../../../state/answers.ts";
import { useNotation } from "../../../state/session.ts";
import { VirtualTable } from "../../../ui/VirtualTable.tsx";
import { Bits } from "../details/Bits.tsx";
import { TagAndSet } from "../details/CacheGlance.tsx";

/** A TLB, a cache, an array or the registers, as the core lists them at this step. */
export function StructureInspector({ structure }: { structure: string }): ReactElement | null {
  const listings = useListings(structure);
  const [chosen, choose] = useState(0);
  if (!listings) return null;
  const listing = listings[chosen] ?? listings[0];
  if (!listing) return <p className="description">It is off on this machine. Turn it on under “Machine”.</p>;
  return (
    <>
      <div className="toolbar">
        {listings.length > 1 &&
          listings.map(({ title }, number) => (
            <button
              key={title}
              type="button"
              aria-pressed={listings[number] === listing}
              onClick={() => choose(number)}
            >
              {title}
            </button>
          ))}
        {listing.shape && <span className="description">{shapeText(listing.shape)}</span>}
        {listing.split && <TagAndSet split={listing.split} />}
      </div>
      <Rows listing={listing} />
    </>
  );
}

function shapeText({ entries, ways, replacement }: NonNullable<Listing["shape"]>): string {
  return `${counted(entries / ways, "set")} of ${counted(ways, "way")}, ${replacement === "random" ? replacement : replacement.toUpperCase()}`;
}

function Rows({ listing: { columns, rows, shape } }: { listing: Listing }): ReactElement {
  const say = useNotation();
  const [opened, open] = useState<number>();
  const word = opened === undefined ? undefined : rows[opened]?.word;
  // A space is named once, in its column's heading.
  const spaces = columns.map((_, position) => {
    const cells = rows.map((row) => row.cells[position]).filter((cell) => cell !== undefined);
    const [space, ...others] = new Set(cells.map((cell) => (typeof cell === "string" ? null : cell.space)));
    return others.length === 0 ? space : null;
  });
  // In a cache, the set and the way come before the address that names a row.
  const opening = shape ? 2 : 0;
  const row = (index: number) => {
    const listed = rows[index] as Row;
    const texts = columns.map((_, position) => {
      const cell = listed.cells[position] ?? (position === opening ? "empty" : "");
      return cellText(typeof cell === "string" || !spaces[position] ? cell : { ...cell, space: null }, say);
    });
    const opener = listed.word && (
      <button key="open" type="button" className="link" onClick={() => open(index)}>
        {texts[opening]}
      </button>
    );
    const remark = (
      <span key="remark" className={listed.stale ? "stale" : undefined}>
        {rowRemark(listed)}
      </span>
    );
    return {
      cells: [...texts.map((text, position) => (position === opening && opener) || text), remark],
      current: opened === undefined ? listed.current : opened === index,
    };
  };
  const headings = columns.map((column, position) =>
    spaces[position] ? `${column} (${say.space(spaces[position])})` : column,
  );
  return (
    <>
      <VirtualTable
        name="Contents"
        columns={shape ? [...headings, "note"] : headings}
        count={rows.length}
        centre={rows.findIndex((row) => row.current)}
        row={row}
      />
      {word && <Bits word={word} tone="plain" meaning={say.number(word.value)} startsOpen />}
    </>
  );
}
