import type { ReactElement } from "react";
import type { TablesView, TreeView } from "../../engine/generated.ts";
import { treeName } from "../../engine/views.ts";
import { formatOf } from "../layers.ts";
import type { Rectangle } from "../motion.ts";
import { Label } from "../parts/Label.tsx";
import { canvas, layerTones, useScene } from "../scene.ts";
import { FlatTable } from "./FlatTable.tsx";
import { HashedTables } from "./HashedTables.tsx";
import { layOutTree } from "./layout.ts";
import { RadixTree } from "./RadixTree.tsx";
import { censusText, treeTitle } from "./words.ts";

const headingHeight = 24;

/** One tree of tables, or one above another. */
export function TablesPicture({ data: { trees }, height: whole }: { data: TablesView; height: number }): ReactElement {
  const scene = useScene();
  const { size = canvas, say, palette, lane } = scene;
  const height = whole / trees.length;
  const areaAt = (top: number): Rectangle => [2, top + headingHeight, size.width - 4, height - headingHeight - 4];
  const isRadix = ({ hashed, choice }: TreeView): boolean =>
    hashed.length === 0 && formatOf(choice.layer, lane).name !== "flat";
  const type = Math.min(...trees.filter(isRadix).map((tree) => layOutTree(tree, areaAt(0), scene).type));
  return (
    <g>
      {trees.map((tree, index) => {
        const [top, { layer }] = [index * height, tree.choice];
        const Form = isRadix(tree) ? RadixTree : tree.hashed.length > 0 ? HashedTables : FlatTable;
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
            <Form tree={tree} area={areaAt(top)} type={type} />
          </g>
        );
      })}
    </g>
  );
}
