//! A compiled script, and the structures that it declares.

use std::fmt;
use std::rc::Rc;

use super::protocol::{Hook, ScriptError, Words};
use crate::hardware::Shape;
use crate::input_error::{InputError, Segment};
use crate::paging::PageSize;

/// Answers a script's `Call`, given by number. None stops the script.
pub type Answerer<'a> = &'a mut dyn FnMut(u8, &[u64]) -> Option<Words>;

/// It keeps nothing from one call to the next.
pub trait CompiledScript {
    /// Its hooks and declarations, or its error, as JSON.
    fn outline(&self) -> String;

    /// It may take `fuel` steps. With 0, it goes on with what the calls before it have left.
    fn run(&self, hook: Hook, arguments: &[u64], fuel: u32, answer: Answerer) -> Result<Words, ScriptError>;
}

pub struct Design {
    pub script: Rc<dyn CompiledScript>,
    /// Those that it has, each with its line.
    pub hooks: Vec<(Hook, usize)>,
    pub structures: Vec<Structure>,
    pub place: Place,
}

/// Where a scenario has its script.
pub struct Place {
    pub path: Vec<Segment>,
    pub file: Option<String>,
}

/// Rows of named words.
pub struct Structure {
    pub name: Rc<str>,
    pub fields: Vec<String>,
    pub kind: Kind,
    pub is_per_process: bool,
    pub line: usize,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Registers,
    Table { rows: u64, is_hosts: bool },
    Cache { shape: Shape, block: PageSize, is_virtual: bool },
}

impl Design {
    pub fn line_of(&self, hook: Hook) -> Option<usize> {
        self.hooks.iter().find(|&&(own, _)| own == hook).map(|&(_, line)| line)
    }

    pub fn has(&self, hook: Hook) -> bool {
        self.line_of(hook).is_some()
    }

    /// Which of a core's range caches a structure is.
    pub fn cache_number(&self, structure: usize) -> usize {
        self.structures[..structure].iter().filter(|other| matches!(other.kind, Kind::Cache { .. })).count()
    }

    pub fn has_tables(&self) -> bool {
        self.structures.iter().any(|structure| matches!(structure.kind, Kind::Table { .. }))
    }

    /// Whether it has tables, or listens to software.
    pub fn needs_os(&self) -> bool {
        self.has_tables() || self.hooks.iter().any(|(hook, _)| !matches!(hook, Hook::Miss | Hook::HostMiss))
    }
}

impl fmt::Debug for Design {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Design").field("hooks", &self.hooks).finish_non_exhaustive()
    }
}

impl Place {
    pub fn error(&self, ScriptError { message, hint, line }: ScriptError) -> InputError {
        let message =
            if self.file.is_some() { message } else { format!("Line {line} of the script: {message}") };
        let path = [&self.path[..], &[Segment::ScriptLine(line, self.file.clone())]].concat();
        InputError { message, hint, path }
    }
}

impl Structure {
    /// A power of two, so that no row lies across two cache lines.
    pub fn row_bytes(&self) -> u64 {
        8 * self.fields.len().next_power_of_two() as u64
    }
}
