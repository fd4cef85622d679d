import type { SchemeDisplay } from "../display.ts";
import { ShadowView } from "./ShadowView.tsx";

export const shadow: SchemeDisplay = { View: ShadowView };
