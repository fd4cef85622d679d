import type { ReactElement } from "react";
import { type Column, columnsBetween, type Point } from "../../draw/geometry.ts";
import { Label } from "../../draw/parts/Label.tsx";
import { Node } from "../../draw/parts/Node.tsx";
import { Pressable } from "../../draw/parts/Pressable.tsx";
import { useScene } from "../../draw/scene.ts";
import type { TreeLevel } from "../../engine/generated.ts";

interface Props {
  tree: TreeLevel[];
  left: number;
  right: number;
  bottom: number;
}

/** The guest's tables by mode, each with the writes that it has trapped in this interval. */
export function ModeTree({ tree, left, right, bottom }: Props): ReactElement {
  const { palette, snapshot, say } = useScene();
  const top = 56;
  const spacing = Math.min(56, (bottom - top - 34) / Math.max(1, tree.length - 1));
  const placeOf = (depth: number, position: number): Point => {
    const { nodes, hidden } = tree[depth] as TreeLevel;
    const columns = columnsBetween(left + 18, right - (hidden > 0 ? 30 : 0), nodes.length);
    return [(columns[position] as Column).middle, top + depth * spacing];
  };
  const touched = snapshot.table?.table;
  return (
    <g>
      <Label at={[left, 8]} anchor="start" tone="plain" bold>
        Guest tables by mode
      </Label>
      <Label at={[left, 25]} anchor="start" size={12}>
        with trapped writes this interval
      </Label>
      {tree.map(({ nodes }, depth) =>
        nodes.map(({ table, parent, onPath }, position) => {
          const line = depth > 0 && `M${placeOf(depth - 1, parent)}L${placeOf(depth, position)}`;
          return (
            line && (
              <path key={table.address} d={line} stroke={onPath ? palette.plain.ink : palette.line} strokeWidth={1.8} />
            )
          );
        }),
      )}
      {tree.map(({ nodes, hidden }, depth) => (
        <g key={nodes[0]?.table.level}>
          <Label at={[left, top + depth * spacing]} anchor="start" size={12}>
            {say.shortLevel("guest", nodes[0]?.table.level ?? 0)}
          </Label>
          {nodes.map(({ table, nested, note, stored }, position) => {
            const [x, y] = placeOf(depth, position);
            const current = touched?.layer === "guest" && touched.address === table.address;
            return (
              <Pressable
                key={table.address}
                choice={{ entry: table }}
                name={`${say.levelName("guest", table.level)} table in ${nested ? "nested" : "shadow"} mode, ${note.writes} trapped writes`}
              >
                <Node
                  at={[x, y]}
                  radius={12}
                  shape={nested ? "square" : "hexagon"}
                  tone={nested ? "guest" : "shadow"}
                  state={current ? "current" : "past"}
                  text={String(note.writes)}
                />
                {stored && <circle cx={x + 11} cy={y - 11} r={4} fill={palette.plain.ink} stroke={palette.card} />}
              </Pressable>
            );
          })}
          {hidden > 0 && (
            <Label at={[right, top + depth * spacing]} anchor="end" size={11.5} fit={30}>{`+${hidden}`}</Label>
          )}
        </g>
      ))}
      <circle cx={left + 4} cy={bottom - 2} r={4} fill={palette.plain.ink} />
      <Label at={[left + 14, bottom - 2]} anchor="start" size={12}>
        stored to since the last tick
      </Label>
    </g>
  );
}
