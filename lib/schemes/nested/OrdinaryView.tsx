import type { ReactElement } from "react";
import { StaircaseView } from "../../draw/StaircaseView.tsx";
import { useScene } from "../../draw/scene.ts";
import { FlatView } from "./FlatView.tsx";
import { FoldedView } from "./FoldedView.tsx";
import { NestedView } from "./NestedView.tsx";

/** The radix walk of a machine with no hypervisor, with one or with two. */
export function OrdinaryView(): ReactElement {
  const { depth, host, scheme } = useScene().lane;
  const View =
    host?.name === "flat" && scheme === "nested" ? FlatView : ([StaircaseView, NestedView][depth] ?? FoldedView);
  return <View />;
}
