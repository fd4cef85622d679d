import type { ReactElement } from "react";
import { attemptOf, isSoftwareStep, reached, readsIn } from "../../draw/attempt.ts";
import { ShortWalk } from "../../draw/ShortWalk.tsx";
import { StaircaseView } from "../../draw/StaircaseView.tsx";
import { canvas, layerTones, useScene } from "../../draw/scene.ts";
import type { Layer } from "../../engine/generated.ts";
import { ArrayBar } from "./ArrayBar.tsx";

const entries = 512;

/** The walk of two levels, and how each of its nodes stands for 512 ordinary tables and the one above them. */
export function FptView(): ReactElement {
  const { snapshot, lane, say } = useScene();
  if (isSoftwareStep(snapshot)) return <StaircaseView />;
  const reads = readsIn(reached(attemptOf(snapshot)), "guest", "host");
  const layer: Layer = reads.at(-1)?.table.layer ?? "guest";
  const isNested = lane.depth > 0;
  return (
    <g>
      <ShortWalk bottom={280} />
      {[2, 1].map((level, position) => {
        const index = reads.findLast(({ table }) => table.layer === layer && table.level === level)?.index;
        const [upper, lower] = [`L${2 * level}`, `L${2 * level - 1}`];
        return (
          <ArrayBar
            key={level}
            left={4 + (isNested ? (position * canvas.width) / 2 : 0)}
            width={isNested ? canvas.width / 2 - 24 : canvas.width - 8}
            y={isNested ? 376 : 254 + position * 112}
            tone={layerTones[layer]}
            title={`The ${say.level(layer, level)} node: the usual ${upper} and ${lower} in one, 2 MiB`}
            share={index === undefined ? undefined : index / entries ** 2}
            note={
              index === undefined
                ? `512 ${lower} tables side by side, so no ${upper} entry is needed.`
                : `Entry ${say.number(index)} is entry ${say.number(index % entries)} of ${lower} table ${say.number(Math.floor(index / entries))}.`
            }
          />
        );
      })}
    </g>
  );
}
