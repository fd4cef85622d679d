//! How large a tree is.
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use serde::Serialize;

use super::reader::{Found, TreeReader};
use crate::events::Verdict;
use crate::paging::Level;

const MOST_ENTRIES: u64 = 1 << 17;

/// A table that several entries lead to counts once.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Census {
    pub tables: u64,
    pub pages: u64,
    /// Otherwise there are more of both.
    pub complete: bool,
}

impl TreeReader<'_> {
    /// Also gives the level of each table that it met, by address.
    pub fn census(&self) -> (Census, BTreeMap<u64, Level>) {
        let mut tables = BTreeMap::from([(self.root.address.0, self.root.level)]);
        let (mut pages, mut budget) = (0, 0..MOST_ENTRIES);
        let search =
            self.search(&(0..=u64::MAX), &|_| true, &mut |Found { at, entries, verdict, .. }| {
                budget.next().map_or(ControlFlow::Break(()), |_| {
                    ControlFlow::Continue(match verdict {
                        Verdict::Table { address } if !tables.contains_key(&address.0) => {
                            // Even an empty table takes time to read.
                            budget.nth(16);
                            tables.insert(address.0, at.level.below());
                            true
                        }
                        Verdict::Page { .. } => {
                            pages += entries.indices().count() as u64;
                            false
                        }
                        _ => false,
                    })
                })
            });
        (Census { tables: tables.len() as u64, pages, complete: search.is_continue() }, tables)
    }
}
