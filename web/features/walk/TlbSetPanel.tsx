import type { ReactElement } from "react";
import { attemptOf, reached } from "../../../lib/draw/attempt.ts";
import type { Snapshot, TlbSlot } from "../../../lib/engine/generated.ts";
import { countText, shortened } from "../../../lib/engine/quantities.ts";
import { pageNameText } from "../../../lib/text/memory.ts";
import { useNotation, useOverview, useSnapshot } from "../../state/session.ts";

/** What a slot has to do with the present step. Nothing is said of a match before the TLB has been asked. */
function remarkOn({ entry, matches, victim }: TlbSlot, snapshot: Snapshot): string {
  const latest = reached(attemptOf(snapshot)).findLast(
    ({ event }) => event.kind === "tlb-lookup" || event.kind === "tlb-fill",
  )?.event;
  if (matches && latest?.kind === "tlb-fill") return "filled";
  if (matches && latest?.kind === "tlb-lookup" && latest.verdict.is !== "miss")
    return entry?.stale ? "hit, stale" : "hit";
  return entry?.stale ? "stale" : victim ? "next victim" : "";
}

/** The set of the TLB that the address on stage belongs to. */
export function TlbSetPanel(): ReactElement {
  const [snapshot, say] = [useSnapshot(), useNotation()];
  const [{ tlb, structures }, { offsetBits }] = [snapshot, useOverview().lane.guest];
  if (!tlb) return <p className="tlb-set description">This machine has no TLB, so every access walks.</p>;
  const { level, set, sets, ways, slots } = tlb;
  const { used = 0, capacity = 0 } = structures.find(({ id }) => id === "tlb") ?? {};
  const place =
    sets > 1 ? `set ${set} of ${sets}` : ways > slots.length ? `${slots.length} of its ${ways} ways` : "one set";
  return (
    <section className="tlb-set" aria-label="TLB">
      <p className="subheading">
        <strong>{level > 1 ? `TLB ${level}` : "TLB"}</strong>
        <span>{`${place} · ${countText(used)} of ${countText(capacity ?? 0)} in use`}</span>
      </p>
      <div className="rows guest">
        {slots.map((slot) => {
          const [{ way, entry }, remark] = [slot, remarkOn(slot, snapshot)];
          const page = entry && [
            entry.process && shortened(entry.process, 6),
            entry.name ? pageNameText(entry.name, say, 7) : say.number(entry.page),
          ];
          return (
            <div
              key={way}
              aria-current={/^(hit|filled)/.test(remark)}
              title={
                entry ? `${say.address(say.lookedUp, entry.page)} is at ${say.address("hPA", entry.frame)}` : undefined
              }
            >
              <span>{page?.filter(Boolean).join(" ") ?? "empty"}</span>
              {entry && (
                <span className="frame-of">{`${say.number(BigInt(entry.frame) >> BigInt(offsetBits))} ${entry.rights.slice(0, 3)}`}</span>
              )}
              {remark && <small className={entry?.stale ? "stale" : undefined}>{remark}</small>}
            </div>
          );
        })}
      </div>
    </section>
  );
}
