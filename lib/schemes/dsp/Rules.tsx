import type { ReactElement } from "react";
import { named, type Phase, reached, stepsOf } from "../../draw/attempt.ts";
import { type Column, columnsBetween } from "../../draw/geometry.ts";
import { Box } from "../../draw/parts/Box.tsx";
import { Label } from "../../draw/parts/Label.tsx";
import { Node } from "../../draw/parts/Node.tsx";
import { useScene } from "../../draw/scene.ts";
import type { Inputs, Sample } from "../../engine/generated.ts";
import { rateText, type Thresholds, thresholdsOf } from "./figures.ts";
import { rules } from "./sentences.ts";

const [right, top, rowHeight] = [424, 84, 33];

function conditions(limits: Thresholds): string[] {
  const [misses, faults, high, low] = [
    limits.missesUpper,
    limits.faultsUpper,
    limits.ratioUpper,
    limits.ratioLower,
  ].map(rateText);
  return [
    `misses > ${misses} and faults < ${rateText(0.8 * limits.faultsUpper)}`,
    `faults > ${faults} and misses < ${rateText(0.8 * limits.missesUpper)}`,
    `misses < ${rateText(limits.missesLower)} and faults < ${rateText(limits.faultsLower)}`,
    "misses are 0, now or lately",
    `ratio > ${high}, now and lately`,
    `ratio < ${low}, now and lately`,
    "both ratios lie between those",
    "otherwise",
  ];
}

/** The eight rules, tried from the top for the latest sample until one fires. */
export function Rules({ sample }: { sample: Sample | undefined }): ReactElement {
  const { snapshot, lane, palette } = useScene();
  const steps = reached(stepsOf(snapshot));
  const sampled = named(steps, "sample").at(-1);
  const latest = sampled && named(steps, "rule").findLast(({ number }) => number > sampled.number);
  const tried = sampled ? (latest?.event.rule ?? 0) : (sample?.rule ?? 0);
  const yOf = (rule: number): number => top + 36 + rule * rowHeight;
  return (
    <g>
      <InputRow inputs={sample?.inputs} />
      <path d={`M14,${yOf(1)}V${yOf(8)}`} stroke={palette.line} strokeWidth={2} />
      <path d={`M14,${yOf(1)}V${yOf(Math.max(1, tried))}`} stroke={palette.plain.ink} strokeWidth={2} />
      {conditions(thresholdsOf(lane)).map((condition, before) => {
        const [rule, asks] = [before + 1, rules[before]?.asks ?? "stay"];
        const phase: Phase =
          rule > tried ? "future" : rule === tried && latest?.phase === "current" ? "current" : "past";
        const fired = phase !== "future" && rule === sample?.rule;
        const y = yOf(rule);
        return (
          <g key={condition}>
            <Node at={[14, y]} radius={12} shape="circle" tone="plain" state={phase} text={String(rule)} />
            <Label
              at={[40, y]}
              anchor="start"
              tone={phase === "future" ? "muted" : "plain"}
              size={14}
              fit={270}
              bold={fired}
            >
              {condition}
            </Label>
            <Label at={[right - 88, y]} anchor="end" tone={fired ? "plain" : "muted"} bold={fired}>
              {phase === "future" ? "" : fired ? "yes" : "no"}
            </Label>
            <Box
              at={[right - 38, y]}
              width={76}
              tone={asks === "shadow" ? "shadow" : asks === "nested" ? "guest" : "plain"}
              phase={fired ? "current" : "future"}
            >
              {asks}
            </Box>
          </g>
        );
      })}
      <Label at={[0, 411]} anchor="start" size={12} fit={right + 10}>
        Misses and faults are per 1,000 instructions; “lately” is three samples.
      </Label>
    </g>
  );
}

function InputRow({ inputs }: { inputs: Inputs | undefined }): ReactElement {
  const { palette } = useScene();
  const named: [string, keyof Inputs][] = [
    ["misses", "missRate"],
    ["faults", "faultRate"],
    ["ratio", "ratio"],
    ["misses lately", "historicMissRate"],
    ["ratio lately", "historicRatio"],
  ];
  const columns = columnsBetween(-2, right + 2, named.length);
  return (
    <g>
      {named.map(([name, key], position) => {
        const { left, middle, width } = columns[position] as Column;
        return (
          <g key={key}>
            <rect x={left + 2} y={top} width={width - 4} height={46} rx={6} fill={palette.muted.wash} />
            <Label at={[middle, top + 13]} size={12}>
              {name}
            </Label>
            <Label at={[middle, top + 32]} tone="plain" size={14} fit={width - 10} mono>
              {inputs ? rateText(inputs[key]) : "?"}
            </Label>
          </g>
        );
      })}
    </g>
  );
}
