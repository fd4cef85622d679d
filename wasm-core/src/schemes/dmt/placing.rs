//! Finding memory for planned TEAs (§4.3): where they are already, if that can be; otherwise a new block.

use std::ops::Range;

use super::plan::{Tea, overlapping};
use super::registers::has_tea;
use super::steps::{TeaChange, TeaChangeKind};
use crate::input_error::InputError;
use crate::memory::BlockAllocator;
use crate::paging::{Format, Gva, bytes_text};

fn shared(one: &Tea, other: &Tea) -> Range<u64> {
    one.tables.start.max(other.tables.start)..one.tables.end.min(other.tables.end)
}

/// Whether both would put any table in the same place.
fn aligned(format: &Format, one: &Tea, other: &Tea) -> bool {
    one.place(format, 0) == other.place(format, 0)
}

/// Gives each of `new` a block, and returns how they differ from `old`.
pub fn place(
    format: &Format,
    blocks: &mut BlockAllocator,
    old: &[Tea],
    new: &mut [Tea],
) -> Result<Vec<TeaChange>, InputError> {
    for tea in new.iter_mut().filter(|tea| has_tea(format, tea.level())) {
        let before = overlapping(old, tea.level, &tea.tables);
        let largest = before.iter().max_by_key(|before| shared(before, tea).end - shared(before, tea).start);
        tea.base = largest.and_then(|largest| largest.place(format, tea.tables.start));
        if !claim_in_place(format, blocks, before, tea) {
            let bytes = tea.len() * format.table_bytes(tea.level());
            tea.base = Some(blocks.allocate(bytes).ok_or_else(|| {
                let message =
                    format!("The guest has no contiguous memory left for a TEA of {}.", bytes_text(bytes));
                InputError::new(message, "Map less, lower \"bubble\", or give the formats wider addresses.")
            })?);
        }
        tea.migrating = before.iter().any(|before| before.migrating || !aligned(format, before, tea));
        tea.id = largest.filter(|largest| largest.tables == tea.tables).and_then(|same| same.id);
    }

    let freed = old
        .iter()
        .filter(|tea| overlapping(new, tea.level, &tea.tables).is_empty())
        .map(|tea| (tea, TeaChangeKind::Free));
    let changed = new.iter().filter_map(|tea| Some((tea, change_of(tea, old, new)?)));
    Ok(freed
        .chain(changed)
        .filter(|(tea, _)| tea.base.is_some())
        .map(|(tea, change)| describe(format, tea, change))
        .collect())
}

pub fn describe(format: &Format, tea: &Tea, change: TeaChangeKind) -> TeaChange {
    TeaChange {
        change,
        level: tea.level(),
        start: Gva(tea.extent(format).start),
        tables: tea.len(),
        migrating: tea.migrating,
    }
}

/// Takes whatever `tea` needs at its base beyond what its predecessors hold there, if all of that is free.
fn claim_in_place(format: &Format, blocks: &mut BlockAllocator, before: &[Tea], tea: &Tea) -> bool {
    let whole = tea.block(format, &tea.tables);
    let (mut gaps, mut next) = (Vec::new(), tea.tables.start);
    for kept in before.iter().filter(|before| aligned(format, before, tea)).map(|before| shared(before, tea))
    {
        gaps.push(tea.block(format, &(next..kept.start)));
        next = kept.end;
    }
    gaps.push(tea.block(format, &(next..tea.tables.end)));
    let fits = !whole.is_empty() && gaps.iter().all(|gap| blocks.is_free(gap));
    gaps.into_iter().filter(|_| fits).for_each(|gap| blocks.claim(gap));
    fits
}

fn change_of(tea: &Tea, old: &[Tea], new: &[Tea]) -> Option<TeaChangeKind> {
    Some(match overlapping(old, tea.level, &tea.tables) {
        [before] if before.tables == tea.tables => return None,
        _ if tea.is_part() => TeaChangeKind::Split,
        [] => TeaChangeKind::Create,
        [before] if overlapping(new, tea.level, &before.tables).len() > 1 => TeaChangeKind::Split,
        [before] if tea.len() < before.len() => TeaChangeKind::Shrink,
        [before] if tea.regions <= before.regions => TeaChangeKind::Grow,
        _ => TeaChangeKind::Merge,
    })
}

/// Frees what `new` does not need of the blocks of `old`. Returns the parts that migrating tables still occupy.
pub fn release(format: &Format, blocks: &mut BlockAllocator, old: &[Tea], new: &[Tea]) -> Vec<Range<u64>> {
    let mut retired = Vec::new();
    for tea in old {
        let mut next = tea.tables.start;
        for heir in overlapping(new, tea.level, &tea.tables) {
            let inherited = shared(tea, heir);
            blocks.free(tea.block(format, &(next..inherited.start)));
            retired.extend((!aligned(format, tea, heir)).then(|| tea.block(format, &inherited)));
            next = inherited.end;
        }
        blocks.free(tea.block(format, &(next..tea.tables.end)));
    }
    retired
}
