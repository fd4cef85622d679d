// A chart as data. The page, an embed and the command all draw it from this.
import type { Palette, ToneName } from "../draw/palette.ts";
import { countText } from "../engine/quantities.ts";

/** The number of a series, or a colour of the palette's. */
export type Colour = number | ToneName | "outline";

export function inkOf(palette: Palette, colour: Colour): string {
  if (typeof colour === "number") return palette.series[colour % palette.series.length] as string;
  return colour === "outline" ? palette.outline : palette[colour].ink;
}

export interface Figure {
  value: number;
  /** The least and the greatest of the runs whose mean it is. */
  spread?: [number, number];
  onPress?(): void;
}

export function spreadText({ value, spread }: Figure): string {
  return countText(value) + (spread ? ` (${spread.map(countText).join(" to ")})` : "");
}

export interface Bar {
  label: string;
  /** By the key of each part. */
  parts: Record<string, number | undefined>;
  /** In place of its parts' colours. */
  colour?: Colour;
  /** After its total. */
  note?: string;
  onPress?(): void;
}

export type Part = [key: string, name: string, colour: Colour];

/** A bar for each lane, stacked from its parts. */
export interface BarsChart {
  kind: "bars";
  bars: Bar[];
  parts: Part[];
  unit: string;
}

export interface Point extends Figure {
  x: number;
}

export interface Series {
  label: string;
  /** Its lane's, which gives it its colour and its dashes. */
  number: number;
  points: Point[];
}

export interface LinesChart {
  kind: "lines";
  series: Series[];
  xTitle: string;
  yTitle: string;
  xEnd: number;
  /** Names for x = 0, 1, 2 and so on, if x is no quantity. */
  categories?: string[];
  /** Ranges of x to shade. A range of no width is a line. */
  marks?: [number, number][];
  /** The scale turns logarithmic if a few points would flatten all the others. */
  mayBeLog?: boolean;
}

/** A group of upright bars for each category. A point's x is its category's number. */
export interface GroupsChart {
  kind: "groups";
  series: Series[];
  categories: string[];
  xTitle: string;
  yTitle: string;
  /** Its figures are ratios, and its last category may be their mean. */
  ratios?: { hasMean: boolean };
}

export interface Cell extends Figure {
  row: string;
  column: string;
  references: number;
}

/** Each cell's value is its cycles. */
export interface HeatChart {
  kind: "heat";
  rows: string[];
  columns: string[];
  cells: Cell[];
}

/** What a paper reports, beside what was modelled. */
export interface PairsChart {
  kind: "pairs";
  pairs: { label: string; reported: number; modelled: number; isRecorded: boolean; onPress?(): void }[];
}

export type Chart = { title: string } & (BarsChart | LinesChart | GroupsChart | HeatChart | PairsChart);

export interface Table {
  columns: string[];
  rows: [heading: string, figures: (Figure | undefined)[]][];
}

export function usedParts({ bars, parts }: BarsChart): Part[] {
  return parts.filter(([key]) => parts.length === 1 || bars.some((bar) => bar.parts[key]));
}

/** The same figures, for a keyboard, a screen reader or a spreadsheet. */
export function tableOf(chart: Chart): Table {
  switch (chart.kind) {
    case "bars": {
      const parts = usedParts(chart);
      return {
        columns: [chart.unit, ...parts.map(([, name]) => name)],
        rows: chart.bars.map(({ label, parts: values, onPress }) => [
          label,
          parts.map(([key]) => ({ value: values[key] ?? 0, onPress })),
        ]),
      };
    }
    case "heat":
      return {
        columns: ["entry", "references", "cycles (model)"],
        rows: chart.cells.map(({ row, column, references, value, onPress }) => [
          `${row}, ${column}`,
          [{ value: references, onPress }, { value }],
        ]),
      };
    case "pairs":
      return {
        columns: ["ratio", "the paper", "Pagewalk"],
        rows: chart.pairs.map(({ label, reported, modelled, onPress }) => [
          label,
          [{ value: reported }, { value: modelled, onPress }],
        ]),
      };
    default: {
      const { series, xTitle, categories } = chart;
      const xs = [...new Set(series.flatMap(({ points }) => points.map(({ x }) => x)))].sort((a, b) => a - b);
      return {
        columns: [xTitle, ...series.map(({ label }) => label)],
        rows: xs.map((x) => [
          categories?.[x] ?? countText(x),
          series.map(({ points }) => points.find((point) => point.x === x)),
        ]),
      };
    }
  }
}
