import { range } from "d3-array";
import type { ReactElement } from "react";
import { attemptOf, currentEvent, named, reached, stepsOf } from "../../draw/attempt.ts";
import { chainOf, directLevels } from "../../draw/chain.ts";
import { type Column, columnsBetween } from "../../draw/geometry.ts";
import { FocusBar } from "../../draw/parts/AddressBar.tsx";
import { AddressMap } from "../../draw/parts/AddressMap.tsx";
import { ArrayPanel, arraysLeft } from "../../draw/parts/ArrayPanel.tsx";
import { Box } from "../../draw/parts/Box.tsx";
import { Chain } from "../../draw/parts/Chain.tsx";
import { DataNode } from "../../draw/parts/DataNode.tsx";
import { Label } from "../../draw/parts/Label.tsx";
import { Lanes } from "../../draw/parts/Lanes.tsx";
import { ProtectionMark } from "../../draw/parts/ProtectionMark.tsx";
import { RowTitle } from "../../draw/parts/RowTitle.tsx";
import { useScene } from "../../draw/scene.ts";
import type { Validity, XenPicture } from "../../engine/generated.ts";
import { counted } from "../../engine/quantities.ts";

const [tableY, batchY, checksY] = [112, 222, 278];
const [left, right] = [88, arraysLeft - 20];

/** The guest's one table, the hypercall that changes it, and the two maps between its frames and the machine's. */
export function XenView(): ReactElement {
  const { snapshot, lane, say } = useScene();
  const levels = directLevels(snapshot, lane);
  const columns = columnsBetween(62, arraysLeft - 14, levels.length + 1);
  const [data, links] = [columns.at(-1) as Column, chainOf(snapshot, "twin", levels, true)];
  const { p2m, m2p, batched } = snapshot.detail as XenPicture;
  const isRefused = named(reached(stepsOf(snapshot)), "validate").some(({ event }) => event.verdict !== "valid");
  const frames = m2p.map(([{ frame, owner, current }, guest]) => ({
    cells: [say.number(frame), guest ? say.number(guest) : owner === 0 ? "free" : "not its own"] satisfies [
      string,
      string,
    ],
    tone: current ? (isRefused ? ("fault" as const) : ("guest" as const)) : undefined,
  }));
  return (
    <g>
      <FocusBar levels={levels} columns={columns} />
      <RowTitle y={tableY} tone="guest" name="guest" note="gVA → hPA" />
      {links.map(
        ({ level, view, skipper }, position) =>
          view &&
          !skipper && (
            <ProtectionMark
              key={level}
              at={[(columns[position] as Column).middle, tableY + 38]}
              protection="read-only"
            />
          ),
      )}
      <DataNode at={[data.middle, tableY]} attempt={attemptOf(snapshot)} width={data.width + 20} />
      <Chain links={links} columns={columns} y={tableY} endX={data.middle - 35} />
      <AddressMap title="p2m: guest to machine" structure="p2m" name="Open the p2m" row={p2m} y={84} />
      <ArrayPanel
        title="m2p: machine to guest"
        tone="guest"
        structure="m2p"
        name="Open the m2p"
        y={190}
        rows={frames.length > 0 ? frames : [{ cells: ["no frame yet", ""] }]}
      />
      <Batch entries={batched} />
      <Checks />
      <Lanes top={322} />
    </g>
  );
}

const mostCells = 32;

function Batch({ entries }: { entries: number }): ReactElement {
  const { snapshot, lane, palette } = useScene();
  const steps = reached(stepsOf(snapshot));
  const calls = named(steps, "exit").filter(({ event }) => event.reason === "hypercall").length;
  const hasUpdates = steps.some(({ event }) => event.kind === "xen");
  const [limit, held] = [Number(lane.options.batch), hasUpdates ? entries : 0];
  const cells = Math.min(limit, mostCells);
  const width = (right - left) / mostCells;
  return (
    <g>
      <RowTitle y={batchY} tone="plain" name="hypercall" note={calls > 0 ? `number ${calls}` : "none"} />
      <Label at={[left, batchY - 24]} anchor="start" size={12.5}>
        {`${held} of at most ${counted(limit, "entry", "entries")}. Invalidations ride along for free.`}
      </Label>
      {range(cells).map((cell) => (
        <rect
          key={cell}
          x={left + cell * width}
          y={batchY - 11}
          width={width - 2}
          height={22}
          rx={3}
          fill={cell < (held * cells) / limit ? palette.guest.ink : palette.card}
          stroke={palette.outline}
        />
      ))}
    </g>
  );
}

const rules: [Validity, kept: string, broken: string][] = [
  ["foreign", "the frame is its own", "another’s frame"],
  ["writable-table", "no table is writable", "a writable table"],
  ["no-table", "pointers lead to tables", "that is no table"],
];

function Checks(): ReactElement {
  const { snapshot } = useScene();
  const latest = reached(stepsOf(snapshot))
    .map(({ event }) => event)
    .findLast((event) => event.kind === "xen");
  const verdict = latest?.step === "validate" ? latest.verdict : latest && "valid";
  const failed = rules.findIndex(([broken]) => broken === verdict);
  const columns = columnsBetween(left - 4, right + 2, rules.length);
  return (
    <g>
      <RowTitle y={checksY} tone="tag" name="Xen checks" note="each entry" />
      {rules.map(([rule, kept, broken], position) => {
        const { middle, width } = columns[position] as Column;
        const isChecked = verdict && (failed < 0 || position <= failed);
        return (
          <Box
            key={rule}
            at={[middle, checksY]}
            width={width - 8}
            height={30}
            tone={position === failed ? "fault" : "tag"}
            phase={
              !isChecked
                ? "future"
                : position === failed || (failed < 0 && latest === currentEvent(snapshot))
                  ? "current"
                  : "past"
            }
          >
            {position === failed ? `Refused: ${broken}` : kept}
          </Box>
        );
      })}
    </g>
  );
}
