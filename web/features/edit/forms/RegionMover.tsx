import type { ReactElement } from "react";
import { listIn, objectIn } from "../../../../lib/engine/json.ts";
import { hex } from "../../../../lib/scenario/import/lines.ts";
import { useForm } from "../form.ts";

/** A narrower format leaves an example's regions outside it. Their low bits make starts that fit. */
export function RegionMover(): ReactElement | null {
  const { document, diagnostic, set } = useForm();
  const highest = diagnostic?.path.startsWith("processes") && /from 0 to (0x\w+)/.exec(diagnostic.hint)?.[1];
  if (!highest) return null;
  const moved = structuredClone(listIn(document.processes));
  const outside = moved
    .flatMap((process) => listIn(objectIn(process).regions).map(objectIn))
    .flatMap((region) => {
      const digits = String(region.start).replaceAll("_", "");
      return /^(0x[\da-f]+|\d+)$/i.test(digits) && BigInt(digits) > BigInt(highest)
        ? [{ region, start: BigInt(digits) }]
        : [];
    });
  for (const { region, start } of outside) region.start = hex(start & BigInt(highest));
  if (outside.length === 0) return null;
  return (
    <p>
      <button type="button" onClick={() => set(["processes"], moved)}>
        Move the regions to fit
      </button>
    </p>
  );
}
