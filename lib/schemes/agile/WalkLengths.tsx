import { scaleLinear } from "d3-scale";
import type { ReactElement } from "react";
import { type Column, columnsBetween } from "../../draw/geometry.ts";
import { Label } from "../../draw/parts/Label.tsx";
import { canvas, useScene } from "../../draw/scene.ts";
import { compactText } from "../../engine/quantities.ts";

/** A histogram of the completed walks by their references, with the mean. */
export function WalkLengths({ left, right, top }: { left: number; right: number; top: number }): ReactElement {
  const { snapshot, lane, palette } = useScene();
  const walks = Object.entries(snapshot.breakdowns.walkLengths).map(([length, count]) => ({
    length: Number(length),
    count,
  }));
  const total = walks.reduce((sum, { count }) => sum + count, 0);
  const mean = walks.reduce((sum, { length, count }) => sum + length * count, 0) / total;

  // One bar per switch point. A walk that caches shortened counts towards the next bar up.
  const [guest, host] = [lane.guest.indexBits.length, lane.host?.indexBits.length ?? 0];
  const limits = Array.from({ length: guest + 2 }, (_, nested) => guest + nested * host);
  const bars = limits.map((limit, bar) => {
    const within = walks.filter(({ length }) => length <= limit && length > (limits[bar - 1] ?? 0));
    return {
      label: within.some(({ length }) => length < limit) ? `≤${limit}` : `${limit}`,
      count: within.reduce((sum, { count }) => sum + count, 0),
    };
  });
  const base = canvas.height - 36;
  const y = scaleLinear([0, Math.max(1, ...bars.map((bar) => bar.count))], [base, top + 34]);
  const columns = columnsBetween(left, right, bars.length);
  return (
    <g>
      <Label at={[left, top]} anchor="start" tone="plain" bold>
        Walk lengths
      </Label>
      <Label at={[right, top]} anchor="end" tone="plain">
        {total > 0 ? `mean ${mean.toFixed(1)}` : "no walks yet"}
      </Label>
      <path d={`M${left},${base}H${right}`} stroke={palette.outline} />
      {bars.map(({ label, count }, bar) => {
        const { middle, width } = columns[bar] as Column;
        return (
          <g key={label}>
            <rect
              x={middle - width * 0.34}
              y={y(count)}
              width={width * 0.68}
              height={base - y(count)}
              fill={palette[bar === 0 ? "shadow" : "guest"].ink}
            />
            <Label at={[middle, y(count) - 9]} tone="plain" size={12} fit={width}>
              {count > 0 ? compactText(count, 1e3, 2) : ""}
            </Label>
            <Label at={[middle, base + 11]} size={12}>
              {label}
            </Label>
          </g>
        );
      })}
      <Label at={[(left + right) / 2, base + 28]} size={12}>
        references per walk
      </Label>
    </g>
  );
}
