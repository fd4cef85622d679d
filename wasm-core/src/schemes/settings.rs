//! A scheme's options, described as data so that parsing, the schema and forms all follow from one list.

use std::rc::Rc;

use serde::Serialize;

use super::script::Design;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Choice {
    Word(&'static str),
    Number(f64),
}

/// An option takes one of its `words`, or a number in its `range`.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Setting {
    pub key: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    #[cfg_attr(test, ts(as = "Vec<String>"))]
    pub words: &'static [&'static str],
    pub range: Option<(f64, f64)>,
    /// Whether its numbers are integers.
    pub whole: bool,
    pub default: Choice,
}

impl Setting {
    /// The first word is the default.
    pub const fn one_of(
        key: &'static str,
        label: &'static str,
        words: &'static [&'static str],
        help: &'static str,
    ) -> Setting {
        Setting { key, label, help, words, range: None, whole: true, default: Choice::Word(words[0]) }
    }

    pub const fn integer(
        key: &'static str,
        label: &'static str,
        range: (f64, f64),
        default: f64,
        help: &'static str,
    ) -> Setting {
        Setting {
            key,
            label,
            help,
            words: &[],
            range: Some(range),
            whole: true,
            default: Choice::Number(default),
        }
    }

    pub const fn real(key: &'static str, label: &'static str, default: f64, help: &'static str) -> Setting {
        Setting { whole: false, ..Setting::integer(key, label, (0.0, 1e6), default, help) }
    }
}

/// The options that a scenario set.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub choices: Vec<(&'static str, Choice)>,
    /// For a scheme that is a script.
    pub design: Option<Rc<Design>>,
}

impl Options {
    pub fn get(&self, setting: &Setting) -> Choice {
        self.choices
            .iter()
            .find(|(key, _)| *key == setting.key)
            .map_or(setting.default, |&(_, choice)| choice)
    }

    pub fn is(&self, setting: &Setting, word: &str) -> bool {
        matches!(self.get(setting), Choice::Word(chosen) if chosen == word)
    }

    /// For a setting that takes numbers only.
    pub fn number(&self, setting: &Setting) -> f64 {
        match self.get(setting) {
            Choice::Number(number) => number,
            Choice::Word(word) => unreachable!("{} takes no word, but is {word}", setting.key),
        }
    }
}
