import type { ReactElement } from "react";
import { fonts } from "../draw/parts/Label.tsx";
import { Bars } from "./Bars.tsx";
import type { Chart } from "./chart.ts";
import { Groups } from "./Groups.tsx";
import { Heat } from "./Heat.tsx";
import { Lines } from "./Lines.tsx";
import { Pairs } from "./Pairs.tsx";
import { type Drawing, typeSize } from "./parts.tsx";

/** The inside of an SVG, without the title. It needs no style sheet. */
export function ChartPicture({ chart, ...room }: Drawing<Chart>): ReactElement {
  return (
    <g fontFamily={fonts.text} fontSize={typeSize} fill={room.palette.plain.ink}>
      {chart.kind === "bars" && <Bars chart={chart} {...room} />}
      {chart.kind === "lines" && <Lines chart={chart} {...room} />}
      {chart.kind === "groups" && <Groups chart={chart} {...room} />}
      {chart.kind === "heat" && <Heat chart={chart} {...room} />}
      {chart.kind === "pairs" && <Pairs chart={chart} {...room} />}
    </g>
  );
}
