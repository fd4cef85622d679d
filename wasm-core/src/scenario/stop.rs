//! The stops of a walkthrough. They change no run, so the front end finds their steps.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// One picture of a walkthrough. Everything is counted from 1.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS), ts(optional_fields = nullable))]
#[serde(deny_unknown_fields)]
pub struct Stop {
    /// An operation of the program. The default is 1.
    pub operation: Option<u64>,
    /// An access or a call within a loop, a workload or a trace. The default is 1, or with `compare` the last.
    pub iteration: Option<u64>,
    /// "start", "end", "step 7", "reference 5", "miss", "hit", "fault", "exit 2", "write", "victim" or "ipi". The default is "start".
    pub at: Option<String>,
    /// A label or a scheme's name. Without it, the scenario's first is shown.
    pub scheme: Option<String>,
    /// Another label or scheme, whose picture stands beside that one.
    pub beside: Option<String>,
    /// Shows every scheme as a row of a table.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<bool>"))]
    pub compare: bool,
    /// Shows what a structure holds, such as "tlb", in place of the walk.
    pub inspect: Option<String>,
    /// The default is the scenario's own `view`.
    pub view: Option<super::ViewName>,
    /// For "tables": one or two of "guest", "host", "shadow", "twin", "outer" and "folded". "guest:child" names a process.
    pub trees: Option<Vec<String>>,
    /// Addresses whose branches, pages or frames are shown for certain, such as "heap+0x1000" or "gPA:0x5000".
    pub open: Option<Vec<String>>,
    /// For "memory": "bytes", "pages", "regions", or the size of a row, such as "2MiB"; or "frames", "vms" or "rounds".
    pub zoom: Option<String>,
    /// Takes the picture from a shipped example, such as "basics/2-huge-pages".
    pub example: Option<String>,
    /// A caption. Without it, the step's own sentence is shown.
    pub say: Option<String>,
    /// A prediction that the reader makes before this stop is shown.
    pub ask: Option<Ask>,
    /// Something for the reader to do, which is checked.
    #[serde(rename = "try")]
    pub task: Option<Task>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS), ts(optional_fields = nullable))]
#[serde(deny_unknown_fields)]
pub struct Ask {
    pub question: String,
    /// The answer is how much this counter grows in the stop's operation, such as "references".
    pub counter: Option<String>,
    /// In place of a counter: what to choose from.
    pub choices: Option<Vec<String>>,
    /// The number of the right choice.
    pub right: Option<u64>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS), ts(optional_fields = nullable))]
#[serde(deny_unknown_fields)]
pub struct Task {
    /// What must hold, such as "now.references = 5" or "shadow.cycles < nested.cycles".
    pub goal: Vec<String>,
    /// Operations that reach the goal when they follow the stop's own, for "Show me".
    #[cfg_attr(test, schemars(with = "Vec<super::Op>"))]
    pub solution: Vec<Value>,
}
