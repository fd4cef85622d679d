//! Why some input cannot be used. Every layer raises these, and the scenario layer makes a `Diagnostic` of one by adding its line.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

/// One step of a path into a JSON document.
#[derive(Clone, Debug, PartialEq)]
pub enum Segment {
    Key(String),
    Index(usize),
    /// Ends a path: a line of the script that stands there, or in the file that is named there.
    ScriptLine(usize, Option<String>),
}

impl From<&str> for Segment {
    fn from(key: &str) -> Segment {
        Segment::Key(key.to_owned())
    }
}

impl From<usize> for Segment {
    fn from(index: usize) -> Segment {
        Segment::Index(index)
    }
}

/// What is wrong, how to mend it, and where it is in the document.
#[derive(Clone, Debug, PartialEq)]
pub struct InputError {
    pub message: String,
    pub hint: String,
    /// Outermost first. It grows at the front as the error travels outwards.
    pub path: Vec<Segment>,
}

impl InputError {
    pub fn new(message: impl Into<String>, hint: impl Into<String>) -> InputError {
        InputError { message: message.into(), hint: hint.into(), path: Vec::new() }
    }

    pub fn at(self, segment: impl Into<Segment>) -> InputError {
        self.under(&[segment.into()])
    }

    pub fn under(mut self, outer: &[Segment]) -> InputError {
        // A script's error has its whole path, whichever operation ran into it.
        if !matches!(self.path.last(), Some(Segment::ScriptLine(..))) {
            self.path.splice(..0, outer.iter().cloned());
        }
        self
    }

    /// `name` is not among the `known` names of some kind of thing; suggests the nearest.
    pub fn unknown<'a>(thing: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> InputError {
        const LISTED: usize = 24;
        let name = excerpt(name);
        let known: Vec<&str> = known.into_iter().collect();
        let likeness = |other: &str| {
            strsim::normalized_damerau_levenshtein(&name.to_ascii_lowercase(), &other.to_ascii_lowercase())
        };
        let nearest = known.iter().map(|other| (likeness(other), other)).max_by(|a, b| a.0.total_cmp(&b.0));
        let hint = match nearest {
            Some((likeness, other)) if likeness > 0.55 => format!("Did you mean \"{other}\"?"),
            Some(_) => format!("Use one of: {}.", known[..known.len().min(LISTED)].join(", ")),
            None => format!("No {thing} is available here; remove it."),
        };
        InputError::new(format!("Unknown {thing} \"{name}\"."), hint)
    }

    pub fn unless_within<T: PartialOrd + Display>(
        what: &str,
        value: T,
        range: RangeInclusive<T>,
    ) -> Result<(), InputError> {
        if range.contains(&value) {
            return Ok(());
        }
        let hint = format!("Use {} to {}.", range.start(), range.end());
        Err(InputError::new(format!("{what} cannot be {value}."), hint))
    }

    pub fn unless_fits(value: u64, bytes: u64) -> Result<(), InputError> {
        let needed = u64::from(value.checked_ilog2().unwrap_or(0) / 8 + 1);
        if needed <= bytes {
            return Ok(());
        }
        let message = format!("The value {value:#x} takes {needed} bytes, but there is room for {bytes}.");
        Err(InputError::new(message, "Use a smaller value, or a larger size where there is one to set."))
    }
}

/// The start of a user's text, short enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

impl Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}\n{}", self.message, self.hint)
    }
}

impl std::error::Error for InputError {}
