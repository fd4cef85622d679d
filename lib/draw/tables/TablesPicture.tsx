import type { ReactElement } from "react";
import type { TablesView } from "../../engine/generated.ts";
import { treeName } from "../../engine/views.ts";
import { formatOf } from "../layers.ts";
import type { Rectangle } from "../motion.ts";
import { Label } from "../parts/Label.tsx";
import { canvas, layerTones, useScene } from "../scene.ts";
import { FlatTable } from "./FlatTable.tsx";
import { HashedTables } from "./HashedTables.tsx";
import { RadixTree } from "./RadixTree.tsx";
import { censusText, treeTitle } from "./words.ts";

const headingHeight = 24;

/** One tree of tables, or two with their levels in line. */
export function TablesPicture({ data: { trees } }: { data: TablesView }): ReactElement {
  const { size = canvas, say, palette, lane } = useScene();
  const height = size.height / trees.length;
  return (
    <g>
      {trees.map((tree, index) => {
        const [top, { layer }] = [index * height, tree.choice];
        const area: Rectangle = [2, top + headingHeight, size.width - 4, height - headingHeight - 4];
        const Form =
          tree.hashed.length > 0 ? HashedTables : formatOf(layer, lane).name === "flat" ? FlatTable : RadixTree;
        const title = treeTitle(tree, say);
        return (
          <g key={treeName(tree.choice)}>
            {index > 0 && <path d={`M0,${top - 1}H${size.width}`} stroke={palette.line} />}
            <Label at={[2, top + 12]} anchor="start" size={14} tone={layerTones[layer]} bold>
              {title}
            </Label>
            <Label at={[size.width - 2, top + 12]} anchor="end" size={12.5}>
              {`${say.space(say.input(layer))} to ${say.space(say.output(layer))} · ${censusText(tree)}`}
            </Label>
            <Form tree={tree} area={area} />
          </g>
        );
      })}
    </g>
  );
}
