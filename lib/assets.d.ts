// Served by scripts/vite/assets.ts.
declare module "*?base64" {
  const contents: string;
  export default contents;
}
