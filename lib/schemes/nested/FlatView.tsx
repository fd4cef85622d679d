import type { ReactElement } from "react";
import { attemptOf, isSoftwareStep, reached, readsIn } from "../../draw/attempt.ts";
import { NestedWalk } from "../../draw/NestedWalk.tsx";
import { Label } from "../../draw/parts/Label.tsx";
import { StaircaseView } from "../../draw/StaircaseView.tsx";
import { canvas, useScene } from "../../draw/scene.ts";
import { bytesText } from "../../engine/quantities.ts";

/** The nested walk over a host table of one level, and the arithmetic that takes a host walk's place. */
export function FlatView(): ReactElement {
  const { snapshot, say, palette } = useScene();
  if (isSoftwareStep(snapshot)) return <StaircaseView />;
  const read = readsIn(reached(attemptOf(snapshot)), "host").at(-1);
  const bytes = snapshot.breakdowns.tableBytes.host;
  const middle = canvas.width / 2;
  return (
    <g>
      <NestedWalk top={140} bottom={250} />
      <rect x={4} y={316} width={canvas.width - 8} height={98} rx={8} fill={palette.host.wash} />
      <Label at={[middle, 338]} tone="host" size={14} bold>
        The host’s table is one array, indexed by the guest’s frame number
      </Label>
      <Label at={[middle, 366]} tone="plain" size={15} fit={canvas.width - 40} mono>
        {read
          ? `${say.number(read.table.address)} + ${say.number(read.index)} × 8 = ${say.address("hPA", read.physical)}`
          : "base + frame × 8 = the entry’s hPA"}
      </Label>
      <Label at={[middle, 394]}>
        {`Every guest frame has an entry, used or not: 0.2% of its memory${bytes ? `, here ${bytesText(bytes)} for ${bytesText(bytes * 512)}` : ""}.`}
      </Label>
    </g>
  );
}
