//! Named machines, which supply the keys that a scenario does not set.

use serde::Deserialize;
use serde_json::Value;

use super::source;

#[derive(Clone, Copy, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Preset {
    #[default]
    #[serde(rename = "textbook")]
    Textbook,
    #[serde(rename = "dsp-2011")]
    Dsp2011,
    #[serde(rename = "xeon-6138")]
    Xeon6138,
    #[serde(rename = "xeon-4216")]
    Xeon4216,
}

/// Its §4.3 finds 12 more cycles per nested miss (here 12 more references), and 30,000 per shadow fault (here three
/// exits). The TLB is a modelling choice.
const DSP_2011: &str = r#"{
    "guest": { "format": "x86-32" },
    "tlb": [{ "entries": 64, "ways": 4 }, { "entries": 512, "ways": 4 }],
    "costs": { "reference": 1, "exit": 6000, "emulatingExit": 12000 }
}"#;

const XEON_6138: &str = r#"{
    "tlb": [
        { "entries": 64, "ways": 4, "serves": "data" },
        { "entries": 128, "ways": 8, "serves": "fetch" },
        { "entries": 1536, "ways": 12 }
    ],
    "walkCache": [2, 4, 32],
    "nestedWalkCache": [2, 4, 32],
    "caches": [
        { "size": "32KiB", "ways": 8, "serves": "data" },
        { "size": "32KiB", "ways": 8, "serves": "fetch" },
        { "size": "1MiB", "ways": 16 },
        { "size": "22MiB", "ways": 11 }
    ],
    "costs": { "walkCacheHit": 1 }
}"#;

impl Preset {
    pub fn machine(self) -> Value {
        let text = match self {
            Preset::Textbook => "{}",
            Preset::Dsp2011 => DSP_2011,
            Preset::Xeon6138 | Preset::Xeon4216 => XEON_6138,
        };
        let mut machine = source::parse(text).expect("a preset is JSON");
        if let Preset::Xeon4216 = self {
            // The TPT paper's server has the same core and caches. Its memory takes 81 ns, at 2.1 GHz.
            machine["costs"]["memory"] = 170.into();
        }
        machine
    }

    /// Where its prices come from.
    pub fn source(self) -> &'static str {
        match self {
            Preset::Xeon6138 => "From Table 3 of the DMT paper.",
            Preset::Xeon4216 => "From §6.1 of the TPT paper, and Table 3 of the DMT paper.",
            _ => "Chosen to give the figures in §4.3 of the DSP paper.",
        }
    }
}
