import { type ReactElement, type ReactNode, useEffect, useRef } from "react";

/** On a phone the picture keeps a size that can be read, and pans to the present step. */
export function Panning({ children }: { children: ReactNode }): ReactElement {
  const pane = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const present = [...(pane.current?.querySelectorAll('[data-state="current"]') ?? [])].at(-1);
    if (!pane.current || !present) return;
    const [outer, inner] = [pane.current.getBoundingClientRect(), present.getBoundingClientRect()];
    if (inner.left < outer.left || inner.right > outer.right)
      pane.current.scrollLeft += inner.left + inner.width / 2 - (outer.left + outer.width / 2);
  });
  return (
    <div ref={pane} className="panning">
      {children}
    </div>
  );
}
