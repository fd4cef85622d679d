// Every colour, for pictures and (as CSS variables) for the page around them.

/** `ink` is for lines and text, and `wash` for what lies behind them. */
export interface Tone {
  ink: string;
  wash: string;
}

export type ToneName = "guest" | "host" | "shadow" | "tag" | "fault" | "plain" | "muted";

export interface Palette extends Record<ToneName, Tone> {
  page: string;
  card: string;
  line: string;
  outline: string;
  /** For the lanes of a chart. None is red, which is for faults and exits. */
  series: string[];
}

export const palettes: Record<"light" | "dark", Palette> = {
  light: {
    page: "#f5f5f1",
    card: "#ffffff",
    line: "#d9dce3",
    outline: "#8b93a2",
    series: ["#1a5bbd", "#a44806", "#7238ad", "#0b6e54", "#3d4557", "#776300", "#0a6c8a", "#9c2f8b"],
    plain: { ink: "#1b2030", wash: "#eceef2" },
    muted: { ink: "#576072", wash: "#f3f4f7" },
    guest: { ink: "#1a5bbd", wash: "#e3edfc" },
    host: { ink: "#a44806", wash: "#fdeedc" },
    shadow: { ink: "#7238ad", wash: "#f1e8fb" },
    tag: { ink: "#0b6e54", wash: "#dff3eb" },
    fault: { ink: "#bb1f2c", wash: "#fde7e8" },
  },
  dark: {
    page: "#0f1219",
    card: "#191d27",
    line: "#343b4b",
    outline: "#6f798d",
    series: ["#85b6ff", "#f6ad66", "#cba5f7", "#62d6b0", "#c9cfdb", "#ddd05e", "#6fd3ee", "#f09be4"],
    plain: { ink: "#e9ecf3", wash: "#2a303e" },
    muted: { ink: "#a5aebf", wash: "#212632" },
    guest: { ink: "#85b6ff", wash: "#1b2e4e" },
    host: { ink: "#f6ad66", wash: "#402a14" },
    shadow: { ink: "#cba5f7", wash: "#33244a" },
    tag: { ink: "#62d6b0", wash: "#143a30" },
    fault: { ink: "#ff9298", wash: "#481c22" },
  },
};

export function cssVariables({ series, ...named }: Palette): [name: string, value: string][] {
  const tones = Object.entries(named).flatMap(([name, value]: [string, string | Tone]): [string, string][] =>
    typeof value === "string"
      ? [[`--${name}`, value]]
      : [
          [`--${name}`, value.ink],
          [`--${name}-wash`, value.wash],
        ],
  );
  return [...tones, ...series.map((colour, number): [string, string] => [`--series-${number}`, colour])];
}

function toneVariables(name: ToneName): Tone {
  return { ink: `var(--${name})`, wash: `var(--${name}-wash)` };
}

/** Whichever palette the page has now, by way of those variables. */
export const pagePalette: Palette = {
  page: "var(--page)",
  card: "var(--card)",
  line: "var(--line)",
  outline: "var(--outline)",
  series: palettes.light.series.map((_, number) => `var(--series-${number})`),
  plain: toneVariables("plain"),
  muted: toneVariables("muted"),
  guest: toneVariables("guest"),
  host: toneVariables("host"),
  shadow: toneVariables("shadow"),
  tag: toneVariables("tag"),
  fault: toneVariables("fault"),
};
