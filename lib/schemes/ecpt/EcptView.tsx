import type { ReactElement } from "react";
import { currentEvent, isSoftwareStep } from "../../draw/attempt.ts";
import { columnsBetween } from "../../draw/geometry.ts";
import { AddressBar } from "../../draw/parts/AddressBar.tsx";
import { canvas, layerTones, useScene } from "../../draw/scene.ts";
import type { CuckooTable, EcptPicture } from "../../engine/generated.ts";
import { bitsOf } from "../../text/notation.ts";
import { Probes } from "./Probes.tsx";
import { Ways } from "./Ways.tsx";

/** The probes of a walk, over the table that they go to. While software edits that table, it has all the room. */
export function EcptView(): ReactElement {
  const { snapshot } = useScene();
  const event = currentEvent(snapshot);
  const step = event.kind === "ecpt" ? event : undefined;
  const { tables } = snapshot.detail as EcptPicture;
  const table = tables.find(({ layer }) => layer === step?.layer) ?? tables[0];
  const isEditing = isSoftwareStep(snapshot) || (step !== undefined && step.step !== "probes");
  return (
    <g>
      {table && <HashedAddress table={table} address={step?.layer === table.layer ? step.input : snapshot.focus} />}
      {!isEditing && <Probes />}
      {table && <Ways table={table} top={isEditing ? 92 : 290} />}
    </g>
  );
}

function HashedAddress({ table: { layer, size }, address }: { table: CuckooTable; address: string }): ReactElement {
  const { say } = useScene();
  const tagBits = 48 - size - 3;
  const parts = [
    {
      level: 2,
      name: `${say.space(say.input(layer))}: the tag, which is hashed`,
      bits: tagBits,
      value: bitsOf(address, size + 3, tagBits),
    },
    { level: 1, name: "entry within the slot", bits: 3, value: bitsOf(address, size, 3) },
    { level: null, bits: size, value: bitsOf(address, 0, size) },
  ];
  return (
    <AddressBar
      parts={parts}
      columns={columnsBetween(0, canvas.width, 3)}
      tone={layerTones[layer]}
      active={undefined}
    />
  );
}
