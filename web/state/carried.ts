import { unpackCarried } from "../../lib/slides/carried.ts";

/** The walkthrough inside an exported page. */
export function carried(): ReturnType<typeof unpackCarried> | undefined {
  const packed = document.getElementById("carried")?.textContent;
  return packed ? unpackCarried(packed) : undefined;
}
