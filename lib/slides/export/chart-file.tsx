// A chart as a file, for the page and the command alike.
import { renderToStaticMarkup } from "react-dom/server";
import { ChartPicture } from "../../charts/ChartPicture.tsx";
import { type Chart, tableOf } from "../../charts/chart.ts";
import { palettes } from "../../draw/palette.ts";
import { clipped, fonts } from "../../draw/parts/Label.tsx";
import { csvOf } from "../../engine/results.ts";
import type { ChartFormat } from "./formats.ts";
import { legal, stillSize } from "./stills.ts";

const [width, height, margin, below] = [800, 450, 18, 46];

export function chartSvg(chart: Chart): string {
  const palette = palettes.light;
  return legal(
    renderToStaticMarkup(
      <svg
        xmlns="http://www.w3.org/2000/svg"
        viewBox={`0 0 ${width} ${height}`}
        width={stillSize[0]}
        height={stillSize[1]}
      >
        <title>{chart.title}</title>
        <rect width={width} height={height} fill={palette.card} />
        <text x={margin} y={30} fontFamily={fonts.text} fontSize={17} fontWeight={600} fill={palette.plain.ink}>
          {clipped(chart.title, width - 2 * margin, 17)}
        </text>
        <g transform={`translate(${margin},${below})`}>
          <ChartPicture chart={chart} width={width - 2 * margin} height={height - below - 12} palette={palette} />
        </g>
      </svg>,
    ),
  );
}

export async function chartFile(
  chart: Chart,
  stem: string,
  format: ChartFormat,
  png: (svg: string) => Promise<Uint8Array>,
): Promise<File> {
  const contents = {
    svg: async () => chartSvg(chart),
    png: () => png(chartSvg(chart)),
    pdf: async () => (await import("./pdf.ts")).pdfOf(legal(chart.title), [{ svg: chartSvg(chart), caption: "" }]),
    csv: async () => {
      const { columns, rows } = tableOf(chart);
      return csvOf([
        columns,
        ...rows.map(([heading, figures]) => [heading, ...figures.map((figure) => figure?.value ?? "")]),
      ]);
    },
  };
  return new File([(await contents[format]()) as string | Blob | Uint8Array<ArrayBuffer>], `${stem}.${format}`);
}
