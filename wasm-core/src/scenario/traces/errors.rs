//! Why a trace, or a line of it, cannot be read.

use super::recognition::Reading;
use super::{Dialect, TraceSpec, TraceSummary};
use crate::input_error::{InputError, excerpt};

pub fn without_records(spec: &TraceSpec, summary: &TraceSummary) -> InputError {
    match (summary.skipped_lines, summary.passed_over) {
        (0, 0) => InputError::new(
            "The file has no access in it: only blank lines, comments or a tool's own remarks.",
            "Check that it is the trace, and not a log or a summary. Lackey needs --trace-mem=yes.",
        ),
        (0, _) => InputError::new(
            "The file has no access in it: only records of other kinds, such as prefetches and flushes.",
            "Check the trace's \"dialect\".",
        ),
        _ if spec.dialect.is_some() || spec.columns.is_some() => InputError::new(
            "The file has no access in it of the dialect or the columns that were named.",
            "Name others, or none.",
        ),
        _ => unknown(),
    }
}

pub fn wrong(reading: &Reading, line: &str) -> InputError {
    let (name, example) = reading.dialect.described();
    let shape = match &reading.layout {
        Some(layout) if layout.width > 2 || reading.dialect == Dialect::Columns => {
            format!("whose columns here are: {}", layout.names().join(", "))
        }
        _ => format!("such as \"{example}\""),
    };
    InputError::new(
        format!("\"{}\" is not a record of the {name} dialect, {shape}.", excerpt(line.trim())),
        "Mend or remove the line; or name the \"dialect\" or the \"columns\", if the file has others.",
    )
}

pub fn unknown() -> InputError {
    InputError::new(
        "The text is in no format that Pagewalk knows, so it finds no access in it.",
        "A trace has an address on each line, as in \"R 0x1000\". If this is one, name its \"columns\".",
    )
}

pub fn too_many() -> InputError {
    InputError::new(
        "At its rate so far, the trace has more than 50 million accesses, which is the limit.",
        "Keep a part of it, as with `head`.",
    )
}

pub fn too_long() -> InputError {
    InputError::new(
        "This line is longer than 64 KiB, which is the limit.",
        "A trace has one access on each line.",
    )
}
