import type { ReactElement } from "react";
import type { CacheId, Listing } from "../../../../lib/engine/generated.ts";
import { cellText, rowRemark } from "../../../../lib/text/cells.ts";
import { bitsOf, capitalized } from "../../../../lib/text/notation.ts";
import { cacheNames } from "../../../../lib/text/terms.ts";
import { useListings } from "../../../state/answers.ts";
import { useNotation, useSnapshot } from "../../../state/session.ts";
import { inspect } from "../../../state/walk.ts";
import { Chips } from "./Chips.tsx";
import { ProgramList } from "./ProgramList.tsx";

const mostRows = 8;

/** How a TLB cuts up the address on stage. */
export function TagAndSet({ split: [tag, set, offset] }: { split: NonNullable<Listing["split"]> }): ReactElement {
  const snapshot = useSnapshot();
  const focus = snapshot.hostVirtual ?? snapshot.focus;
  const chips = [
    { label: `tag · ${tag} bits`, value: bitsOf(focus, offset + set, tag), bits: tag, tone: "guest" },
    { label: `set · ${set} bits`, value: bitsOf(focus, offset, set), bits: set, tone: "guest" },
    { label: `offset · ${offset} bits`, value: bitsOf(focus, 0, offset), bits: offset },
  ];
  return <Chips chips={chips.filter((chip) => chip.bits > 0)} labelled />;
}

/** Its set is always in sight, so this adds only how the address picks that. */
export function TlbSplit(): ReactElement | null {
  const { tlb } = useSnapshot();
  const listing = useListings("tlb")?.[tlb?.part ?? 0];
  if (!listing?.shape) return null;
  return (
    <div className="details">
      <div>
        <p className="subheading">
          <strong>How the TLB cuts the address</strong>
          <button type="button" className="link" onClick={() => inspect({ structure: "tlb" })}>
            {`open all ${listing.shape.entries}`}
          </button>
        </p>
        {listing.split && <TagAndSet split={listing.split} />}
      </div>
      <ProgramList described={false} />
    </div>
  );
}

/** The set of a cache that this step looks in. */
export function CacheGlance({ cache }: { cache: CacheId }): ReactElement | null {
  const snapshot = useSnapshot();
  const say = useNotation();
  const listings = useListings(cache);
  const listing = listings?.findLast(({ rows }) => rows.some((row) => row.current)) ?? listings?.[0];
  if (!listing?.shape) return null;
  const { rows, split, columns, shape, title } = listing;
  const hit = rows.findIndex((row) => row.current);
  const set =
    hit >= 0
      ? Math.floor(hit / shape.ways)
      : split
        ? Number(bitsOf(snapshot.hostVirtual ?? snapshot.focus, split[2], split[1]))
        : 0;
  const ways = rows.slice(set * shape.ways, (set + 1) * shape.ways);
  const centre = ways.findIndex((row) => (hit >= 0 ? row.current : row.victim));
  const first = Math.max(0, Math.min(centre - mostRows / 2, ways.length - mostRows));
  const output = columns.findIndex((column) => column === "frame" || column === "next table");
  return (
    <div className="details scrolls">
      {split && <TagAndSet split={split} />}
      <div>
        <p className="subheading">
          <strong>
            {[capitalized(cacheNames[cache]), title.toLowerCase().replace(/^l(?=\d)/, "L"), `set ${set}`]
              .filter(Boolean)
              .join(", ")}
          </strong>
          <button type="button" className="link" onClick={() => inspect({ structure: cache })}>
            {`open all ${shape.entries}`}
          </button>
        </p>
        <div className="rows guest">
          {ways.slice(first, first + mostRows).map((row) => {
            const [way, page, frame] = [row.cells[1], row.cells[2], row.cells[output]];
            return (
              <div key={String(way)} aria-current={row.current} className={page ? "stacked" : undefined}>
                <span>{page ? cellText(page, say) : `way ${way}: empty`}</span>
                <small className={row.stale ? "stale" : undefined}>{rowRemark(row)}</small>
                {frame && <span>{`→ ${cellText(frame, say)}`}</span>}
              </div>
            );
          })}
        </div>
      </div>
    </div>
  );
}
