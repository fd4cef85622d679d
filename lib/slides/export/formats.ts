export const formats = {
  html: "Download as HTML",
  pdf: "PDF, with a Beamer snippet",
  pptx: "PowerPoint, with notes",
  png: "PNG, 1920×1080",
  svg: "SVG",
  marp: "Marp Markdown",
  gif: "Animated GIF",
};

export type Format = keyof typeof formats;

export const chartFormats = ["svg", "pdf", "png", "csv"] as const;

export type ChartFormat = (typeof chartFormats)[number];
