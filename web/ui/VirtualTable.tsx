import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactElement, type ReactNode, useEffect, useRef } from "react";

interface Props {
  name: string;
  columns: string[];
  count: number;
  /** The row to bring into view. */
  centre: number;
  /** The cells of a row, and whether it is the one in use. */
  row(index: number): { cells: ReactNode[]; current?: boolean };
  /** Hears which rows are in view, if they have to be fetched. */
  onRange?(first: number): void;
}

/** A real table, of which only the rows in view exist. */
export function VirtualTable({ name, columns, count, centre, row, onRange }: Props): ReactElement {
  const scroller = useRef<HTMLElement>(null);
  const rowHeight = 1.625 * Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  const list = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
  });
  const items = list.getVirtualItems();
  const first = items[0]?.index ?? 0;
  useEffect(() => list.scrollToIndex(Math.max(0, centre), { align: "center" }), [list, centre]);
  useEffect(() => onRange?.(first), [onRange, first]);
  const padding = { paddingTop: items[0]?.start ?? 0, paddingBottom: list.getTotalSize() - (items.at(-1)?.end ?? 0) };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it.
    <section ref={scroller} className="scrolls listing" aria-label={name} tabIndex={0}>
      <div style={padding}>
        <table aria-rowcount={count + 1}>
          <thead>
            <tr aria-rowindex={1}>
              {columns.map((column) => (
                <th key={column}>{column}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {items.map(({ index }) => {
              const { cells, current } = row(index);
              return (
                <tr key={index} aria-rowindex={index + 2} aria-current={current}>
                  {columns.map((column, position) => (
                    <td key={column}>{cells[position]}</td>
                  ))}
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
    </section>
  );
}
