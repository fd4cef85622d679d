// The open scenario as others can get it. A memory image never leaves this computer.

import { useCallback } from "react";
import type { Answer } from "../../lib/engine/errors.ts";
import { answer } from "../../lib/engine/errors.ts";
import { imageIn } from "../../lib/engine/json.ts";
import type { ImageReader } from "../../lib/scenario/import/images/importer.ts";
import type { Source } from "../../lib/scenario/source.ts";
import { useAnswer } from "./answers.ts";
import { useOverview, useSource } from "./session.ts";
import { walkEngine } from "./walk-engine.ts";

export async function withoutImage(source: Source): Promise<Source> {
  const { shareable } = await import("../../lib/scenario/import/images/importer.ts");
  return shareable(source, (await walkEngine()).images as ImageReader);
}

/** It has neither a value nor a diagnostic while an image's entries are being gathered. */
export function useShareable(): Answer<Source> & { isExcerpt: boolean } {
  const source = useSource();
  const isExcerpt = imageIn(useOverview().document) !== undefined;
  const excerpt = useAnswer(
    useCallback(async () => (isExcerpt ? answer(() => withoutImage(source)) : {}), [isExcerpt, source]),
  );
  return { ...(isExcerpt ? excerpt : { value: source }), isExcerpt };
}
