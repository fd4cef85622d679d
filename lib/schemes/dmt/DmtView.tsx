import type { ReactElement } from "react";
import { attemptOf, currentEvent, isSoftwareStep, named, reached, stepsOf } from "../../draw/attempt.ts";
import { Label } from "../../draw/parts/Label.tsx";
import { SideSwitch, UnderStrip } from "../../draw/parts/Sides.tsx";
import { useScene } from "../../draw/scene.ts";
import type { Snapshot } from "../../engine/generated.ts";
import { counted, countText } from "../../engine/quantities.ts";
import { OrdinaryView } from "../nested/OrdinaryView.tsx";
import { AddressSpaceMap } from "./AddressSpaceMap.tsx";
import { FetchRow } from "./FetchRow.tsx";
import { RadixRoute } from "./RadixRoute.tsx";
import { layOutRows } from "./rows.ts";

const layoutCalls = ["map", "unmap", "resize", "promote", "demote", "switch", "fork", "exit", "tick"];

/** Steps that change regions or TEAs, but no one entry, are about the map. */
function isMapStep(snapshot: Snapshot): boolean {
  const call = named(reached(stepsOf(snapshot)), "call").at(-1)?.event.op;
  return (
    currentEvent(snapshot).kind.match(/^tea(-registers)?$/) !== null ||
    (layoutCalls.includes(call ?? "") && !snapshot.table)
  );
}

export function DmtView(): ReactElement | null {
  const { snapshot, lane, policyPinned = false } = useScene();
  if (snapshot.detail?.scheme !== "dmt") return null;
  const [picture, attempt, forced] = [snapshot.detail, attemptOf(snapshot), isMapStep(snapshot)];
  const past = reached(attempt);
  const forwarded = named(past, "forwarded").length > 0;
  const walking = named(past, "uncovered").length > 0 || isSoftwareStep(snapshot) || forwarded;
  const rows = layOutRows(lane.depth);
  return (
    <g>
      <Coverage />
      {!forced && <SideSwitch pinned={policyPinned} other="map" />}
      {forced || policyPinned ? (
        <AddressSpaceMap picture={picture} />
      ) : walking ? (
        <UnderStrip>
          <OrdinaryView />
        </UnderStrip>
      ) : (
        <g>
          {rows.map((row, position) => (
            <FetchRow key={row.layer} row={row} next={rows[position + 1]} picture={picture} attempt={attempt} />
          ))}
          <RadixRoute picture={picture} attempt={attempt} />
        </g>
      )}
    </g>
  );
}

const bar = { left: 108, width: 160 };

/** The share of TLB misses that a register covered. */
function Coverage(): ReactElement {
  const { snapshot, palette } = useScene();
  const { coveredMisses: covered, uncoveredMisses: walked } = snapshot.breakdowns;
  const share = covered / (covered + walked || 1);
  return (
    <g>
      <Label at={[0, 13]} anchor="start" tone="plain" bold>
        Misses covered
      </Label>
      <rect x={bar.left} y={7} width={bar.width} height={12} rx={3} fill={palette.plain.wash} stroke={palette.line} />
      <rect x={bar.left} y={7} width={bar.width * share} height={12} rx={3} fill={palette.guest.ink} />
      <Label at={[bar.left + bar.width + 10, 13]} anchor="start">
        {covered + walked === 0
          ? "none so far"
          : `${Math.floor(share * 100)}%: ${countText(covered)} by a register, and ${counted(walked, "ordinary walk")}`}
      </Label>
    </g>
  );
}
