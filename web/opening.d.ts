// Served by scripts/vite/opening.ts.
declare module "virtual:opening" {
  const recording: import("../lib/engine/recording.ts").Recording;
  export default recording;
}
