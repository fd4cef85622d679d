// The two rows under every TPT picture.
import type { ReactElement } from "react";
import { attemptOf, named, reached, stepsOf } from "../../draw/attempt.ts";
import { type Column, columnsBetween } from "../../draw/geometry.ts";
import { Arrow } from "../../draw/parts/Arrow.tsx";
import { Box } from "../../draw/parts/Box.tsx";
import { Label } from "../../draw/parts/Label.tsx";
import { canvas, useScene } from "../../draw/scene.ts";
import { protocolSteps } from "./sentences.ts";

type Item = Pick<Parameters<typeof Box>[0], "tone" | "phase" | "children">;

function Strip({ title, y, items }: { title: string; y: number; items: Item[] }): ReactElement {
  const columns = columnsBetween(106, canvas.width + 9, items.length);
  return (
    <g>
      <Label at={[4, y]} anchor="start" size={12.5}>
        {title}
      </Label>
      {items.map((item, position) => {
        const { left, middle, width } = columns[position] as Column;
        return (
          <g key={left}>
            {position > 0 && (
              <Arrow
                points={[
                  [left - 10, y],
                  [left + 10, y],
                ]}
                tone={item.phase === "future" ? undefined : "muted"}
              />
            )}
            <Box at={[middle, y]} width={width - 20} {...item} />
          </g>
        );
      })}
    </g>
  );
}

/** The three tests by which hardware picks a table on a miss. */
export function TableChoice({ y }: { y: number }): ReactElement {
  const { snapshot } = useScene();
  const [choice] = named(reached(attemptOf(snapshot)), "route");
  const failed = ["supervisor", "no-twin", "tag-zero"].indexOf(choice?.event.route ?? "");
  const { tptRoot = "0x0", tptTag = "0x0" } = snapshot.registers;
  const tests = [
    failed === 0 ? "supervisor mode" : "user mode",
    tptRoot === "0x0" ? "TPT-cr3 = 0" : "TPT-cr3 is set",
    `TPT-tag = ${Number(tptTag)}`,
  ];
  const items = tests.map((text, test): Item => {
    const tried = choice && (failed < 0 || test <= failed);
    return { tone: test === failed ? "plain" : "tag", phase: tried ? "past" : "future", children: text };
  });
  const walk = !choice ? "twin or nested" : failed < 0 ? "so: the twin walk" : "so: the nested walk";
  return (
    <Strip
      title="Which table?"
      y={y}
      items={[...items, { tone: "guest", phase: choice?.phase ?? "future", children: walk }]}
    />
  );
}

/** The five steps of a forced reclaim or a migration. While the VM's tag is zero, it waits after the third. */
export function Protocol({ y }: { y: number }): ReactElement {
  const { snapshot } = useScene();
  const latest = named(reached(stepsOf(snapshot)), "protocol").at(-1);
  const done = latest?.event.number ?? (snapshot.registers.tptTag === "0x0" ? 3 : 0);
  const items = protocolSteps.map((text, before): Item => {
    const phase = before >= done ? "future" : before + 1 === done && latest ? latest.phase : "past";
    return { tone: before === 2 || before === 3 ? "guest" : "host", phase, children: `${before + 1}. ${text}` };
  });
  return <Strip title="Reclaim, migrate" y={y} items={items} />;
}
