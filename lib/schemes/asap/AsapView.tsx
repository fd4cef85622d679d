import type { ReactElement } from "react";
import { attemptOf, isSoftwareStep, named, reached } from "../../draw/attempt.ts";
import type { Column } from "../../draw/geometry.ts";
import { Arrow } from "../../draw/parts/Arrow.tsx";
import { Box } from "../../draw/parts/Box.tsx";
import { Label } from "../../draw/parts/Label.tsx";
import { nativeColumns, nativeRowY, ShortWalk } from "../../draw/ShortWalk.tsx";
import { StaircaseView } from "../../draw/StaircaseView.tsx";
import { useScene } from "../../draw/scene.ts";
import type { AsapPicture } from "../../engine/generated.ts";
import { shortened } from "../../engine/quantities.ts";
import { Overlap } from "./Overlap.tsx";

/** The ordinary walk, over a timeline of it and of its prefetches. */
export function AsapView(): ReactElement {
  const { snapshot, lane } = useScene();
  if (isSoftwareStep(snapshot)) return <StaircaseView />;
  const { region, spans } = snapshot.detail as AsapPicture;
  const isWalking = reached(attemptOf(snapshot)).some(({ event }) => ["asap", "entry-read"].includes(event.kind));
  return (
    <g>
      <ShortWalk bottom={264} />
      {lane.depth === 0 && <Prefetches region={region} />}
      <Overlap spans={spans && isWalking ? spans : spans && []} top={lane.depth === 0 ? 284 : 320} />
    </g>
  );
}

const registerY = 228;

/** Under each entry that is prefetched, the address that the range register gave for it. */
function Prefetches({ region }: { region: string | null }): ReactElement {
  const scene = useScene();
  const [levels, columns] = nativeColumns(scene);
  return (
    <g>
      <Label at={[4, registerY]} anchor="start" tone="tag" bold>
        {region === null ? "No range register covers this address" : `Register for “${shortened(region, 12)}”`}
      </Label>
      {named(attemptOf(scene.snapshot), "prefetch").map(({ event: { level, physical }, phase }) => {
        const column: Column | undefined = columns[levels.indexOf(level)];
        return (
          column && (
            <g key={level}>
              <Arrow
                points={[
                  [column.middle, registerY - 14],
                  [column.middle, nativeRowY + 50],
                ]}
                tone={phase === "future" ? undefined : "tag"}
                dashed
              />
              <Box
                at={[column.middle, registerY]}
                width={Math.min(190, column.width - 10)}
                height={28}
                tone="tag"
                phase={phase}
                mono={phase !== "future"}
              >
                {phase === "future" ? `prefetch ${scene.say.shortLevel("guest", level)}` : scene.say.number(physical)}
              </Box>
            </g>
          )
        );
      })}
    </g>
  );
}
