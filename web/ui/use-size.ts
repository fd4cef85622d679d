import { type RefObject, useLayoutEffect, useRef, useState } from "react";
import type { Size } from "../../lib/draw/scene.ts";

/** The room inside an element, in sixteenths of a rem, so that a picture grows with the page's type. */
export function useSize(): [RefObject<HTMLDivElement | null>, Size | undefined] {
  const box = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState<Size>();
  useLayoutEffect(() => {
    const measure = (): void => {
      const unit = Number.parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
      const [width, height] = [box.current?.clientWidth, box.current?.clientHeight].map((pixels = 0) =>
        Math.floor(pixels / unit),
      );
      if (width && height)
        setSize((size) => (size?.width === width && size.height === height ? size : { width, height }));
    };
    const observer = new ResizeObserver(measure);
    if (box.current) observer.observe(box.current);
    measure();
    return () => observer.disconnect();
  }, []);
  return [box, size];
}
