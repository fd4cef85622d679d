import type { SchemeDisplay } from "../display.ts";
import { FptView } from "./FptView.tsx";

export const fpt: SchemeDisplay = { View: FptView };
