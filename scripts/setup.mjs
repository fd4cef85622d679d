// Brings the npm packages and the WebAssembly core up to date. Does nothing when both are.
import { buildCore, installPackages } from "./lib/core.mjs";

installPackages();
buildCore("release");
