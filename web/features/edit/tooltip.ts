import type { Tooltip } from "@codemirror/view";

export function helpTooltip(from: number, to: number, help: string): Tooltip {
  const dom = Object.assign(document.createElement("p"), { className: "hover-help", textContent: help });
  return { pos: from, end: to, above: true, create: () => ({ dom }) };
}
