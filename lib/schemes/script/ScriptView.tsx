import type { ReactElement } from "react";
import { currentEvent, isSoftwareStep, named, reached } from "../../draw/attempt.ts";
import { clipped, Label } from "../../draw/parts/Label.tsx";
import { StaircaseView } from "../../draw/StaircaseView.tsx";
import { canvas, useScene } from "../../draw/scene.ts";
import { Flow } from "./Flow.tsx";
import { flowSteps, placedStations } from "./flow.ts";
import { Structures, structuresHeight } from "./Structures.tsx";
import { structuresIn } from "./words.ts";

/** Any design: what its script does, in order, over the structures that it declares. */
export function ScriptView(): ReactElement {
  const scene = useScene();
  const { snapshot, say } = scene;
  if (currentEvent(snapshot).kind !== "script" && isSoftwareStep(snapshot)) return <StaircaseView />;
  const steps = flowSteps(scene);
  const told = named(steps, "told")[0]?.event;
  const address = told?.hook.startsWith("host")
    ? say.address("gPA", told.range.start)
    : say.address("gVA", snapshot.focus);
  const remark = named(reached(steps), "say").at(-1)?.event.text ?? "";
  const bottom = canvas.height - (structuresIn(scene).length > 0 ? structuresHeight : 0);
  return (
    <g>
      <Label at={[2, 14]} anchor="start" tone="guest" size={15} mono>
        {address}
      </Label>
      <Label at={[canvas.width - 2, 14]} anchor="end" tone="shadow">
        {clipped(remark, canvas.width - 200, 12)}
      </Label>
      <Flow stations={placedStations(steps, scene, canvas.width - 6)} top={36} bottom={bottom - 8} />
      <Structures steps={steps} top={bottom} />
    </g>
  );
}

export const scriptTablesHeight = structuresHeight + 16;

export function ScriptTables({ top }: { top: number }): ReactElement {
  const scene = useScene();
  const { width } = scene.size ?? canvas;
  return (
    <g>
      <path d={`M0,${top}H${width}`} stroke={scene.palette.line} />
      <Structures steps={flowSteps(scene)} top={top + 14} />
    </g>
  );
}
