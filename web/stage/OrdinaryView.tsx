import type { ReactElement } from "react";
import { FoldedView } from "./FoldedView.tsx";
import { NestedView } from "./NestedView.tsx";
import { useScene } from "./scene.ts";
import { TablesView } from "./TablesView.tsx";

/** The radix walk of a machine with no hypervisor, with one or with two. */
export function OrdinaryView(): ReactElement {
  const View = [TablesView, NestedView][useScene().lane.depth] ?? FoldedView;
  return <View />;
}
