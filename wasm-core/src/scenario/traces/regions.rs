//! Regions for a process that declares none: whatever its traces touch, rounded out to whole leaf tables.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::Trace;
use crate::input_error::{InputError, excerpt};
use crate::paging::{Format, PageSize, Rights};
use crate::scenario::{Number, Permissions, RegionSpec, Size};

pub const CHUNK: PageSize = PageSize(21);
const MAX_REGIONS: usize = 1 << 15;

/// Each trace comes with whether it wants its regions populated. `populates` is for those that do not say.
pub fn inferred_regions(
    traces: &[(Rc<Trace>, Option<bool>)],
    populates: bool,
    format: &Format,
) -> Result<Vec<RegionSpec>, InputError> {
    let mut chunks = BTreeSet::new();
    for (trace, _) in traces {
        let mut addresses =
            [trace.highest].into_iter().chain(trace.chunks.iter().map(|chunk| chunk << CHUNK.0));
        if let Some(address) = addresses.find(|&address| !format.is_canonical(address)) {
            let message = format!(
                "\"{}\" reaches {address:#x}, which is beyond the {} format's addresses.",
                excerpt(&trace.summary.file),
                format.name
            );
            return Err(InputError::new(
                message,
                "Choose a wider guest format, or check the trace's \"base\" and \"unit\".",
            )
            .at("program"));
        }
        chunks.extend(&trace.chunks);
    }
    let mut runs: Vec<(u64, u64)> = Vec::new();
    for chunk in chunks {
        match runs.last_mut() {
            Some((first, count)) if *first + *count == chunk => *count += 1,
            _ => runs.push((chunk, 1)),
        }
    }
    if runs.len() > MAX_REGIONS {
        let message = format!(
            "The traces touch {} separate ranges of addresses, and the limit is {MAX_REGIONS}.",
            runs.len()
        );
        return Err(InputError::new(message, "Declare regions that cover them.").at("program"));
    }
    let populate = traces.iter().all(|&(_, populate)| populate.unwrap_or(populates));
    let region = |(number, (first, count)): (usize, (u64, u64))| {
        let (start, bytes) = (Number(first << CHUNK.0), (count << CHUNK.0).min(1 << format.input_bits()));
        let permissions = Some(Permissions(Rights::READ | Rights::WRITE | Rights::EXECUTE));
        RegionSpec {
            permissions,
            populate,
            ..RegionSpec::plain(format!("traced {}", number + 1).into(), start, Size(bytes))
        }
    };
    Ok(runs.into_iter().enumerate().map(region).collect())
}
