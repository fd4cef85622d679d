import type { ReactElement } from "react";
import type { PageBytes } from "../../engine/generated.ts";
import { pageSizeText } from "../../engine/quantities.ts";
import { locationOf } from "../../engine/views.ts";
import { holdsText, pageNameText } from "../../text/memory.ts";
import { bitsOf } from "../../text/notation.ts";
import { Label } from "../parts/Label.tsx";
import { Pressable } from "../parts/Pressable.tsx";
import type { Choice } from "../scene.ts";
import { canvas, isNarrow, spaceTone, useScene } from "../scene.ts";

/** One page from close by: its parts down the left, and the bytes of one part. */
export function BytesPicture({ page }: { page: PageBytes }): ReactElement {
  const { size = canvas, say, palette } = useScene();
  const { addresses, name, holds, parts, bytes } = page;
  const [space, chosen] = addresses[0] as PageBytes["addresses"][number];
  const offset = Number(bitsOf(chosen, 0, page.page));
  const [base, first] = [BigInt(chosen) - BigInt(offset), offset - (offset % bytes.length)];
  const at = (within: number): Choice => ({ open: locationOf(space, `0x${(base + BigInt(within)).toString(16)}`) });
  const narrow = isNarrow(size);
  const [top, left, perRow] = [narrow ? 78 : 70, narrow ? 46 : 190, Math.min(16, bytes.length)];
  const [cell, pitch] = [
    Math.min(38, (size.width - left) / perRow),
    Math.min(30, (size.height - top - 4) / (bytes.length / perRow)),
  ];
  const partHeight = (pitch * bytes.length) / perRow / parts.length;
  const what = [name && pageNameText(name, say), `${pageSizeText(page.page)} of ${holdsText(holds, say) || "memory"}`];
  return (
    <g>
      <Label at={[2, 11]} anchor="start" size={14} tone="plain" bold>
        {what.filter(Boolean).join(" · ")}
      </Label>
      {addresses.map(([space, address], index) => (
        <Label
          key={space}
          at={narrow ? [2 + (index % 2) * 185, 34 + (index >> 1) * 18] : [2 + index * 205, 38]}
          anchor="start"
          size={narrow ? 11.5 : 13}
          tone={spaceTone(space, say)}
          mono
        >
          {`${index > 0 && !narrow ? "= " : ""}${say.address(space, address)}`}
        </Label>
      ))}
      {[...parts.entries()].map(([part, isUsed]) => {
        const [y, isShown] = [top + part * partHeight, part * bytes.length === first];
        return (
          !narrow && (
            <g key={part}>
              <Pressable
                choice={at(part * bytes.length)}
                name={`Bytes from offset ${say.number(part * bytes.length)}${isUsed ? "" : ", all zero"}`}
                minor={!isShown}
              >
                <rect
                  x={2}
                  y={y}
                  width={118}
                  height={partHeight}
                  fill={isShown ? palette.plain.ink : isUsed ? palette.guest.wash : palette.card}
                  stroke={palette.line}
                />
              </Pressable>
              <Label at={[10, y + partHeight / 2]} anchor="start" size={11.5} inverse={isShown} mono>
                {`+${say.field(part * bytes.length, page.page)}`}
              </Label>
              <Label at={[112, y + partHeight / 2]} anchor="end" size={11} inverse={isShown}>
                {isUsed || say.field(0, page.page).length > 7 ? "" : "zeros"}
              </Label>
            </g>
          )
        );
      })}
      {[...bytes.entries()].map(([index, byte]) => {
        const [x, y] = [left + (index % perRow) * cell, top + Math.floor(index / perRow) * pitch];
        const isChosen = first + index === offset;
        return (
          <g key={index} data-state={isChosen ? "current" : undefined}>
            {index % perRow === 0 && (
              <Label at={[left - 6, y + pitch / 2]} anchor="end" size={11.5} mono>
                {`+${(first + index).toString(16).padStart(3, "0")}`}
              </Label>
            )}
            <rect
              x={x}
              y={y}
              width={cell}
              height={pitch}
              fill={isChosen ? palette.guest.ink : byte ? palette.guest.wash : "none"}
              stroke={palette.line}
            />
            <Label
              at={[x + cell / 2, y + pitch / 2]}
              size={narrow ? 11 : 12.5}
              tone={byte ? "plain" : "muted"}
              inverse={isChosen}
              mono
            >
              {byte.toString(16).padStart(2, "0")}
            </Label>
          </g>
        );
      })}
    </g>
  );
}
