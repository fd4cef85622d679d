//! Words, as the maps and numbers that a script sees.

use rhai::{Array, Dynamic, Map};

use crate::link::Outcome;
use crate::protocol::Words;

const RANGE_FIELDS: [&str; 4] = ["start", "end", "offset", "rights"];

/// No words make `()`.
pub fn map_of<'a>(fields: impl IntoIterator<Item = &'a str>, words: &[u64]) -> Dynamic {
    if words.is_empty() {
        return Dynamic::UNIT;
    }
    let pairs =
        fields.into_iter().zip(words).map(|(field, &word)| (field.into(), Dynamic::from_int(word as i64)));
    Dynamic::from_map(pairs.collect())
}

pub fn range(words: &[u64]) -> Dynamic {
    map_of(RANGE_FIELDS, words)
}

pub fn ranges(words: &[u64]) -> Array {
    words.chunks(RANGE_FIELDS.len()).map(range).collect()
}

/// The map may have other fields too.
pub fn words_of<'a>(fields: impl IntoIterator<Item = &'a str>, map: &Map) -> Outcome<Words> {
    let word = |field| {
        map.get(field).ok_or_else(|| format!("The field \"{field}\" is missing").into()).and_then(number)
    };
    fields.into_iter().map(word).collect()
}

pub fn range_words(map: &Map) -> Outcome<Words> {
    words_of(RANGE_FIELDS, map)
}

pub fn number(value: &Dynamic) -> Outcome<u64> {
    Ok(value.as_int().map_err(|kind| format!("Expected a number, but found {kind}"))? as u64)
}
