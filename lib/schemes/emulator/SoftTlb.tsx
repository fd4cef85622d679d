import type { ReactElement } from "react";
import { currentEvent, named } from "../../draw/attempt.ts";
import { Arrow } from "../../draw/parts/Arrow.tsx";
import { Label } from "../../draw/parts/Label.tsx";
import { ListRow } from "../../draw/parts/ListRow.tsx";
import { useScene } from "../../draw/scene.ts";
import type { SoftMmuPicture } from "../../engine/generated.ts";
import { bitsOf } from "../../text/notation.ts";
import { Area } from "./Area.tsx";
import { inside, middleOf, ramTop, rows, spaces } from "./layout.ts";
import type { Progress } from "./progress.ts";

const [firstRow, rowHeight] = [70, 25];

/** The entry that the address selects, between its neighbours. */
export function SoftTlb({
  picture,
  progress: { past },
}: {
  picture: SoftMmuPicture;
  progress: Progress;
}): ReactElement {
  const { snapshot, lane, say } = useScene();
  const [lookup, fill, event] = [named(past, "soft-lookup")[0], named(past, "soft-fill")[0], currentEvent(snapshot)];
  const served = Boolean(fill ?? lookup?.event.found);
  const yOf = (position: number): number => firstRow + position * rowHeight;
  const chosenY = yOf(picture.rows.findIndex(([index]) => index === picture.index));
  const [bend, bottom] = [spaces.process.left - 22, yOf(5) - 4];
  const page = (address: string): string => say.number(bitsOf(address, 12, 52));
  return (
    <g>
      <Area
        top={spaces.top + 6}
        height={bottom - spaces.top - 6}
        tone="muted"
        title="Software TLB"
        note={`${lane.options.entries} entries, by page`}
        marked={event.kind === "emulator" && event.step === "soft-flush"}
      />
      {picture.rows.map(([index, entry], position) => (
        <ListRow
          key={index}
          at={[inside.left + 4, yOf(position)]}
          width={inside.width - 8}
          height={rowHeight}
          cells={[say.number(index), entry ? `${page(entry[0])} → ${page(entry[1])}` : "empty"]}
          tone={lookup && index === picture.index ? "shadow" : undefined}
          current={index === picture.index && (fill ?? lookup)?.phase === "current"}
        />
      ))}
      <Arrow
        points={[
          [spaces.guest.width - 7, rows.guestPage],
          [bend, rows.guestPage],
          [bend, chosenY],
          [inside.left + 4, chosenY],
        ]}
        tone={lookup && "shadow"}
      />
      <Label
        at={[(spaces.guest.width + spaces.process.left) / 2, rows.guestPage - 13]}
        tone={lookup ? "shadow" : "muted"}
        size={12.5}
        bold
      >
        page number
      </Label>
      <Arrow
        points={[
          [middleOf(inside), bottom],
          [middleOf(inside), ramTop],
        ]}
        tone={served ? "shadow" : undefined}
      />
      <Label
        at={[middleOf(inside) + 12, (bottom + ramTop) / 2]}
        anchor="start"
        tone={served ? "shadow" : "muted"}
        size={12.5}
        bold
      >
        {fill ? "filled" : "hit"}
      </Label>
    </g>
  );
}
