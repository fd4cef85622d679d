import type { SchemeDisplay } from "../display.ts";
import { OrdinaryView } from "./OrdinaryView.tsx";

export const nested: SchemeDisplay = { View: OrdinaryView };
