// The layers of docs/architecture.md. Each folder may use only those before it.
const layers = [
  "lib/engine",
  "lib/scenario",
  "lib/text",
  "lib/draw",
  "lib/charts",
  "lib/schemes",
  "lib/slides",
  "lib/lab",
  "lib/course",
  "lib/coursework",
  "lib/designs",
  "web/ui",
  "web/state",
  "web/panels",
  "web/features",
  "web/app",
];

/** @type {(name: string, from: object, to: object) => object} */
const forbid = (name, from, to) => ({ name, severity: "error", from, to });

module.exports = {
  forbidden: [
    ...layers
      .slice(0, -1)
      .map((layer, index) =>
        forbid(
          `${layer} uses no later layer`,
          { path: `^${layer}/` },
          { path: `^(${layers.slice(index + 1).join("|")})/` },
        ),
      ),
    forbid("every file is in a layer", { path: "^(lib|web)/", pathNot: [`^(${layers.join("|")})/`, "\\.d\\.ts$"] }, {}),
    forbid(
      "no feature uses another",
      { path: "^web/features/([^/]+)/" },
      { path: "^web/features/", pathNot: "^web/features/$1/" },
    ),
    forbid(
      "only the registry names a scheme",
      { pathNot: "^lib/schemes/(registry\\.ts|[^/]+/)" },
      { path: "^lib/schemes/[^/]+/" },
    ),
    forbid("the command uses lib alone", { path: "^cli/" }, { path: "^web/" }),
    forbid("nothing uses the command", { pathNot: "^cli/" }, { path: "^cli/" }),
    forbid("lib and web need no Node", { path: "^(lib|web)/" }, { dependencyTypes: ["core"] }),
    forbid("no cycle", {}, { circular: true }),
    forbid("every local import exists", {}, { path: "^\\.", pathNot: "\\?", couldNotResolve: true }),
  ],
  options: {
    doNotFollow: { path: "node_modules|wasm-core" },
    // Imports of types count too.
    tsPreCompilationDeps: true,
    skipAnalysisNotInRules: true,
  },
};
