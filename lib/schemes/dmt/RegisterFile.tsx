import type { ReactElement } from "react";
import { formatOf } from "../../draw/layers.ts";
import { ListRow } from "../../draw/parts/ListRow.tsx";
import { rowHeight } from "../../draw/parts/MiniTable.tsx";
import { Pressable } from "../../draw/parts/Pressable.tsx";
import { layerTones, useScene } from "../../draw/scene.ts";
import type { RegisterView } from "../../engine/generated.ts";
import { bytesText, pageSizeText, shortened } from "../../engine/quantities.ts";
import { type Fetch, isInRange } from "./fetches.ts";
import type { Row } from "./rows.ts";

export const registersWidth = 226;

interface Props {
  row: Row;
  /** Those that hold anything. */
  registers: RegisterView[];
  fetch: Fetch | undefined;
}

/** The registers that cover the address, and as many of the others as there is room for. */
export function RegisterFile({ row: { layer, top, lines }, registers, fetch }: Props): ReactElement {
  const { lane, say, palette } = useScene();
  const covers = (register: RegisterView): boolean =>
    fetch !== undefined && isInRange(register, fetch.match.event.input);
  const numbers = Array.from({ length: Number(lane.options.registers) }, (_, number) => number);
  const wanted = [...registers.filter(covers).map(({ number }) => number), ...numbers];
  const shown = [...new Set(wanted)].slice(0, numbers.length > lines ? lines - 1 : lines).sort((a, b) => a - b);
  const hidden = registers.filter(({ number }) => !shown.includes(number)).length;
  const atLine = (line: number): [number, number] => [0, top + (line + 0.5) * rowHeight];

  const cellsOf = ({ number, name, bytes, level, present, id }: RegisterView): [string, string] => {
    const size = formatOf(layer, lane).pageSizes[level - 1];
    const pv = lane.scheme === "pvdmt" && say.output(layer) !== "hPA";
    const note = !present ? "P = 0" : pv ? `gTEA ${id}` : size === undefined ? "" : pageSizeText(size);
    return [
      `${number} ${layer === "guest" ? `${shortened(name ?? "", 8)} ${bytesText(Number(bytes))}` : "all memory"}`,
      note,
    ];
  };
  return (
    <g>
      <Pressable choice={{ structure: "dmt-register" }} name={`Open the ${layer} DMT registers`}>
        <rect y={top} width={registersWidth} height={Math.min(lines, numbers.length) * rowHeight} fill={palette.card} />
      </Pressable>
      {shown.map((number, line) => {
        const register = registers.find((register) => register.number === number);
        const lit = register && covers(register);
        return (
          <ListRow
            key={number}
            at={atLine(line)}
            width={registersWidth}
            height={rowHeight}
            cells={register ? cellsOf(register) : [`${number} empty`, "P = 0"]}
            tone={lit ? (register.present ? layerTones[layer] : "plain") : undefined}
            current={lit && fetch?.match.phase === "current"}
          />
        );
      })}
      {shown.length < numbers.length && (
        <ListRow
          at={atLine(shown.length)}
          width={registersWidth}
          height={rowHeight}
          cells={[`${numbers.length - shown.length} more`, hidden > 0 ? `${hidden} loaded` : "P = 0"]}
        />
      )}
    </g>
  );
}
