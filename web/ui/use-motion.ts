import { useEffect, useState } from "react";

const milliseconds = 550;

/** What `shown` was before, and how far the move from that has come. A further change cuts the move short. */
export function useMotion<Shown>(shown: Shown | undefined): { from?: Shown; time: number } {
  const [move, setMove] = useState<{ from?: Shown; to?: Shown; time: number }>({ to: shown, time: 1 });
  if (move.to !== shown) {
    const moves =
      move.to !== undefined && shown !== undefined && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    setMove({ from: moves ? move.to : undefined, to: shown, time: moves ? 0 : 1 });
  }
  const { from, to } = move;
  useEffect(() => {
    if (from === undefined) return undefined;
    const start = performance.now();
    let frame = requestAnimationFrame(function advance() {
      const time = Math.min(1, (performance.now() - start) / milliseconds);
      setMove((now) => (now.to === to ? { from: time < 1 ? from : undefined, to, time } : now));
      if (time < 1) frame = requestAnimationFrame(advance);
    });
    return () => cancelAnimationFrame(frame);
  }, [from, to]);
  return move;
}
