//! The stops of a walkthrough. They change no run, so the front end finds their steps.

use serde::{Deserialize, Serialize};

/// One picture of a walkthrough. Everything is counted from 1.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS), ts(optional_fields = nullable))]
#[serde(deny_unknown_fields)]
pub struct Stop {
    /// An operation of the program. The default is 1.
    pub operation: Option<u64>,
    /// An access or a call within a loop, a workload or a trace. The default is 1.
    pub iteration: Option<u64>,
    /// "start", "end", "step 7", "reference 5", "miss", "hit", "fault", "exit 2" or "write". The default is "start".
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
    /// Takes the picture from a shipped example, such as "basics/2-huge-pages".
    pub example: Option<String>,
    /// A caption. Without it, the step's own sentence is shown.
    pub say: Option<String>,
}
