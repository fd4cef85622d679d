import { type ReactElement, type ReactNode, useState } from "react";
import { ChartPicture } from "../../lib/charts/ChartPicture.tsx";
import { type Chart, type Figure, spreadText, type Table, tableOf } from "../../lib/charts/chart.ts";
import { HtmlTable } from "../../lib/draw/HtmlTable.tsx";
import { pagePalette } from "../../lib/draw/palette.ts";
import { type ChartFormat, chartFormats } from "../../lib/slides/export/formats.ts";
import { download } from "./download.ts";
import { Menu, type MenuItem } from "./Menu.tsx";
import { useSize } from "./use-size.ts";

interface Props {
  chart: Chart;
  /** Beside the title. */
  controls?: ReactNode;
  /** Beside the chart. */
  children?: ReactNode;
  className?: string;
  onEmbed?(): void;
}

async function save(chart: Chart, format: ChartFormat): Promise<void> {
  const [{ chartFile }, { png }] = await Promise.all([
    import("../../lib/slides/export/chart-file.tsx"),
    import("./raster.ts"),
  ]);
  const file = await chartFile(
    chart,
    chart.title
      .toLowerCase()
      .replace(/[^\p{L}\d]+/gu, "-")
      .slice(0, 60),
    format,
    png,
  );
  download(file.name, file, "application/octet-stream");
}

/** A chart, and on request its figures as a table or a file. */
export function ChartCard({ chart, controls, children, className = "", onEmbed }: Props): ReactElement {
  const [tabular, setTabular] = useState(false);
  const items = chartFormats.map((format): MenuItem => [`As ${format.toUpperCase()}`, () => save(chart, format)]);
  return (
    <section className={`card chart ${className}`} aria-label={chart.title}>
      <div className="toolbar">
        <h2>{chart.title}</h2>
        {controls}
        <button type="button" aria-pressed={tabular} onClick={() => setTabular(!tabular)}>
          Table
        </button>
        <Menu name="Export" items={onEmbed ? [...items, ["In an embed", onEmbed]] : items} />
      </div>
      <div className="beside">
        {tabular ? <Figures name={chart.title} {...tableOf(chart)} /> : <Plot chart={chart} />}
        {children}
      </div>
    </section>
  );
}

export function Plot({ chart }: { chart: Chart }): ReactElement {
  const [box, size] = useSize();
  return (
    <div ref={box} className="plot">
      {size && (
        <svg
          viewBox={`0 0 ${size.width} ${size.height}`}
          role="img"
          aria-label={`${chart.title}. The table has the same figures.`}
        >
          <ChartPicture chart={chart} palette={pagePalette} {...size} />
        </svg>
      )}
    </div>
  );
}

function Figures({ name, columns, rows }: Table & { name: string }): ReactElement {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it.
    <section className="scrolls figures" aria-label={`${name}, as a table`} tabIndex={0}>
      <HtmlTable columns={columns} rows={rows.map(([heading, figures]) => [heading, ...figures.map(cellOf)])} />
    </section>
  );
}

function cellOf(figure: Figure | undefined): ReactNode {
  if (!figure?.onPress) return figure && spreadText(figure);
  return (
    <button type="button" className="link" onClick={figure.onPress}>
      {spreadText(figure)}
    </button>
  );
}
