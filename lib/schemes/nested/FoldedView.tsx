import type { ReactElement } from "react";
import { attemptOf, currentEvent, isSoftwareStep, levelsOf, named, reached, stepsOf } from "../../draw/attempt.ts";
import { chainOf } from "../../draw/chain.ts";
import { type Column, columnsBetween, splitAddress } from "../../draw/geometry.ts";
import { formatOf, pathOf } from "../../draw/layers.ts";
import { Mirroring, mirrorY } from "../../draw/Mirroring.tsx";
import { NestedWalk } from "../../draw/NestedWalk.tsx";
import { AddressBar, addressBarMiddle } from "../../draw/parts/AddressBar.tsx";
import { Arrow } from "../../draw/parts/Arrow.tsx";
import { Box } from "../../draw/parts/Box.tsx";
import { Label } from "../../draw/parts/Label.tsx";
import { Node } from "../../draw/parts/Node.tsx";
import { StaircaseView } from "../../draw/StaircaseView.tsx";
import { canvas, layerTones, useScene } from "../../draw/scene.ts";
import type { Layer, Space } from "../../engine/generated.ts";
import { isPhysical } from "../../text/notation.ts";

/** Under two hypervisors: the walk over the folded table, and during an exit the two tables that it folds. */
export function FoldedView(): ReactElement {
  const { snapshot } = useScene();
  const attempt = attemptOf(snapshot);
  const exited = named(reached(attempt.length > 0 ? attempt : stepsOf(snapshot)), "exit").length > 0;
  const layer = snapshot.table?.table.layer;
  if (exited && (!layer || isPhysical(layer))) return <Folding />;
  if (isSoftwareStep(snapshot)) return <StaircaseView />;
  return (
    <g>
      <NestedWalk top={122} bottom={304} />
      <Layers y={374} />
    </g>
  );
}

function Folding(): ReactElement {
  const { snapshot, lane } = useScene();
  const [format, event, attempt] = [formatOf("host", lane), currentEvent(snapshot), attemptOf(snapshot)];
  const chain = (layer: Layer) =>
    chainOf(
      snapshot,
      layer,
      levelsOf(format, [], pathOf(layer, snapshot)),
      false,
      attempt.length > 0 ? attempt : undefined,
    );
  const [upper, lower, mirror] = [chain("host"), chain("outer"), chain("folded")];
  const levels = (mirror.length > upper.length ? mirror : upper).map((link) => link.level);
  const columns = columnsBetween(72, canvas.width, levels.length + 1);
  const input = snapshot.paths.host[0]?.table.input;
  const active = "table" in event && event.table.layer !== "outer" ? event.table.level : undefined;
  const found = lower.at(-1)?.leadsOn;
  return (
    <g>
      <Label at={[4, addressBarMiddle]} anchor="start" tone="guest" bold>
        {input ? "gPA" : ""}
      </Label>
      {input && (
        <AddressBar
          parts={splitAddress(input, format, levels)}
          columns={columns}
          tone="guest"
          layer="host"
          active={active}
        />
      )}
      <Node
        at={[(columns.at(-1) as Column).middle, mirrorY]}
        radius={18}
        shape="pill"
        tone="plain"
        state={found ? "past" : "future"}
        text="frame"
      />
      <Mirroring columns={columns} upper={upper} lower={lower} mirror={mirror} />
    </g>
  );
}

const spaces: [Space, Layer?][] = [["gVA", "guest"], ["gPA", "host"], ["mPA", "outer"], ["hPA"]];

/** The three tables in a row, and the folded one that hardware walks in place of the last two. */
function Layers({ y }: { y: number }): ReactElement {
  const xOf = (position: number): number => 34 + position * ((canvas.width - 68) / 3);
  return (
    <g>
      {spaces.map(([space, layer], position) => (
        <g key={space}>
          <Box at={[xOf(position), y]} width={60} tone={position < 2 ? "guest" : "host"} phase="past" mono>
            {space}
          </Box>
          {layer && (
            <Arrow
              points={[
                [xOf(position) + 32, y],
                [xOf(position + 1) - 32, y],
              ]}
              tone={layerTones[layer]}
              dashed={position > 0}
            />
          )}
          <Label at={[xOf(position + 0.5), y - 11]} tone={layer && layerTones[layer]} size={12.5}>
            {["guest table", "host table (inner hypervisor)", "outer table"][position] ?? ""}
          </Label>
        </g>
      ))}
      <Arrow
        points={[
          [xOf(1), y + 13],
          [xOf(1), y + 40],
          [xOf(3), y + 40],
          [xOf(3), y + 14],
        ]}
        tone="shadow"
      />
      <Label at={[xOf(2), y + 29]} tone="shadow" size={12.5} bold>
        folded table: hardware walks this in place of both
      </Label>
    </g>
  );
}
