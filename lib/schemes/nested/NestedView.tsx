import type { ReactElement } from "react";
import { isSoftwareStep } from "../../draw/attempt.ts";
import { NestedWalk } from "../../draw/NestedWalk.tsx";
import { StaircaseView } from "../../draw/StaircaseView.tsx";
import { useScene } from "../../draw/scene.ts";

/** The two-dimensional walk. While software edits a table, it shows that table instead. */
export function NestedView(): ReactElement {
  return isSoftwareStep(useScene().snapshot) ? <StaircaseView /> : <NestedWalk top={128} bottom={370} />;
}
