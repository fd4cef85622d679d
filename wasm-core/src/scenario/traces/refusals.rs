//! Why a trace, or a line of it, cannot be read.

use super::recognition::Reading;
use super::{Dialect, TraceSpec, TraceSummary};
use crate::refusal::{Refusal, excerpt};

pub fn without_records(spec: &TraceSpec, summary: &TraceSummary) -> Refusal {
    match (summary.skipped_lines, summary.passed_over) {
        (0, 0) => Refusal::new(
            "The file has no access in it: only blank lines, comments or a tool's own remarks.",
            "Check that it is the trace, and not a log or a summary. Lackey needs --trace-mem=yes.",
        ),
        (0, _) => Refusal::new(
            "The file has no access in it: only records of other kinds, such as prefetches and flushes.",
            "Check the trace's \"dialect\".",
        ),
        _ if spec.dialect.is_some() || spec.columns.is_some() => Refusal::new(
            "The file has no access in it of the dialect or the columns that were named.",
            "Name others, or none.",
        ),
        _ => unknown(),
    }
}

pub fn wrong(reading: &Reading, line: &str) -> Refusal {
    let (name, example) = reading.dialect.described();
    let shape = match &reading.layout {
        Some(layout) if layout.width > 2 || reading.dialect == Dialect::Columns => {
            format!("whose columns here are: {}", layout.names().join(", "))
        }
        _ => format!("such as \"{example}\""),
    };
    Refusal::new(
        format!("\"{}\" is not a record of the {name} dialect, {shape}.", excerpt(line.trim())),
        "Mend or remove the line; or name the \"dialect\" or the \"columns\", if the file has others.",
    )
}

pub fn unknown() -> Refusal {
    Refusal::new(
        "The text is in no format that Pagewalk knows, so it finds no access in it.",
        "A trace has an address on each line, as in \"R 0x1000\". If this is one, name its \"columns\".",
    )
}

pub fn too_many() -> Refusal {
    Refusal::new(
        "At its rate so far, the trace has more than 50 million accesses, which is the limit.",
        "Keep a part of it, as with `head`.",
    )
}

pub fn too_long() -> Refusal {
    Refusal::new(
        "This line is longer than 64 KiB, which is the limit.",
        "A trace has one access on each line.",
    )
}
