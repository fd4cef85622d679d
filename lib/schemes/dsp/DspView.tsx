import type { ReactElement } from "react";
import { currentEvent, named, reached, stepsOf } from "../../draw/attempt.ts";
import { type Column, columnsBetween } from "../../draw/geometry.ts";
import { Box } from "../../draw/parts/Box.tsx";
import { Label } from "../../draw/parts/Label.tsx";
import { SideSwitch, UnderStrip } from "../../draw/parts/Sides.tsx";
import { canvas, useScene } from "../../draw/scene.ts";
import { isNamed } from "../../engine/events.ts";
import type { Sample, Snapshot } from "../../engine/generated.ts";
import { compactText } from "../../engine/quantities.ts";
import { NestedView } from "../nested/NestedView.tsx";
import { ShadowView } from "../shadow/ShadowView.tsx";
import { Plane } from "./Plane.tsx";
import { Rules } from "./Rules.tsx";

const intervalsShown = 7;

/** Time passing and decisions are about the policy; every other step is about a walk or a table. */
function isPolicyStep(snapshot: Snapshot): boolean {
  const latest = named(reached(stepsOf(snapshot)), "call").at(-1)?.event.op;
  return latest === "tick" || latest === "compute";
}

export function DspView(): ReactElement | null {
  const { snapshot, policyPinned } = useScene();
  if (snapshot.detail?.scheme !== "dsp") return null;
  const { shadow, samples } = snapshot.detail;
  const forced = isPolicyStep(snapshot);
  const policy = forced || policyPinned;
  return (
    <g>
      <Intervals
        samples={samples}
        shadow={shadow}
        y={policy ? 42 : 14}
        right={canvas.width - (policy ? 0 : 130)}
        detailed={policy}
      />
      {!forced && <SideSwitch pinned={Boolean(policy)} other="policy" />}
      {policy ? (
        <g>
          <Rules sample={samples.at(-1)} />
          <Plane samples={samples} />
        </g>
      ) : (
        <UnderStrip>{shadow ? <ShadowView /> : <NestedView />}</UnderStrip>
      )}
    </g>
  );
}

interface IntervalsProps {
  samples: Sample[];
  shadow: boolean;
  y: number;
  right: number;
  detailed?: boolean;
}

/** The latest intervals by the mode in which each ran, and then the one that is running. */
function Intervals({ samples, shadow, y, right, detailed }: IntervalsProps): ReactElement {
  const { snapshot } = useScene();
  const running = { number: (samples.at(-1)?.number ?? 0) + 1, shadow, rule: undefined, counts: undefined };
  const intervals = [...samples.slice(1 - intervalsShown), running];
  const columns = columnsBetween(detailed ? 0 : 66, right, Math.max(intervals.length, 4));
  const event = currentEvent(snapshot);
  const deciding = isNamed(event, "sample") || (isNamed(event, "rule") && !event.fires);
  return (
    <g>
      <Label at={[0, 14]} anchor="start" tone="plain" bold>
        {detailed ? "Intervals: their mode, their exits, and the rule that ended each" : "Intervals"}
      </Label>
      {intervals.map(({ number, shadow, rule, counts }, position) => {
        const { middle, width } = columns[position] as Column;
        const undecided = deciding && number === running.number - 1;
        const exits = counts && `${compactText(counts.exits, 1e3, 2)} exit${counts.exits === 1 ? "" : "s"}`;
        const note = rule ? `${exits} · ${undecided ? "…" : `rule ${rule}`}` : "running";
        return (
          <g key={number}>
            <Box
              at={[middle, y]}
              width={width - 3}
              tone={shadow ? "shadow" : "guest"}
              phase={rule ? "past" : "current"}
            >
              {`${number} ${shadow ? "shadow" : "nested"}`}
            </Box>
            {detailed && (
              <Label at={[middle, y + 24]} size={12}>
                {note}
              </Label>
            )}
          </g>
        );
      })}
    </g>
  );
}
