//! Numbers, sizes, addresses and permissions, in every spelling that the format accepts.

use std::rc::Rc;

use serde::Deserialize;
use serde_json::Value;

use super::reader::describe;
use crate::input_error::InputError;
use crate::paging::Rights;

/// Decimal, `0x` or `0b`, with any `_`.
pub fn parse_integer(text: &str) -> Option<u64> {
    let text = text.trim().replace('_', "").to_ascii_lowercase();
    match text.split_at_checked(2) {
        Some(("0x", digits)) => u64::from_str_radix(digits, 16).ok(),
        Some(("0b", digits)) => u64::from_str_radix(digits, 2).ok(),
        _ => text.parse().ok(),
    }
}

fn exact(number: f64) -> Option<u64> {
    (number >= 0.0 && number.fract() == 0.0 && number < u64::MAX as f64).then_some(number as u64)
}

pub fn whole_number(value: &Value) -> Result<u64, InputError> {
    let number = match value {
        Value::Number(number) => number.as_u64().or_else(|| exact(number.as_f64()?)),
        // "16.0" is exact up to 2^53. "1e3" could be hexadecimal without its 0x.
        Value::String(text) => parse_integer(text).or_else(|| {
            exact(text.trim().parse().ok().filter(|_| text.contains('.'))?).filter(|&number| number < 1 << 53)
        }),
        _ => None,
    };
    number.ok_or_else(|| {
        let message = format!("Expected a whole number from 0 to 2^64 − 1, but found {}.", describe(value));
        InputError::new(message, "Write it as 4096 or \"0x1000\"; hexadecimal needs its 0x.")
    })
}

pub fn real_number(value: &Value) -> Result<f64, InputError> {
    let written = |text: &str| match text.trim().strip_suffix('%') {
        Some(percent) => percent.trim().parse().ok().map(|percent: f64| percent / 100.0),
        None => text.trim().parse().ok(),
    };
    let number = value.as_f64().or_else(|| written(value.as_str()?));
    number.filter(|number| number.is_finite()).ok_or_else(|| {
        let message = format!("Expected a number, but found {}.", describe(value));
        InputError::new(message, "Write it as 0.9, with a point.")
    })
}

/// `true` or `false`, as JSON, a spreadsheet or another language writes it.
pub fn truth(value: &Value) -> Option<bool> {
    match value {
        Value::Bool(truth) => Some(*truth),
        Value::String(word) => match word.trim().to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" => Some(true),
            "false" | "no" | "off" => Some(false),
            _ => None,
        },
        _ => None,
    }
}

/// Units are binary however they are spelled.
fn parse_size(text: &str) -> Option<u64> {
    parse_integer(text).or_else(|| {
        let text = text.replace('_', "").to_ascii_lowercase();
        let (amount, unit) = text.split_at(text.find(|letter: char| letter.is_ascii_alphabetic())?);
        let power = match unit.trim() {
            "b" | "byte" | "bytes" => 0,
            unit => {
                1 + "kmgtp".find(
                    unit.strip_suffix("ib")
                        .or(unit.strip_suffix('b'))
                        .unwrap_or(unit)
                        .parse::<char>()
                        .ok()?,
                )?
            }
        };
        exact(amount.trim().parse::<f64>().ok()? * (1u64 << (10 * power)) as f64)
    })
}

/// Any 64-bit value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct Number(pub u64);

/// A number of bytes, never zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Value")]
pub struct Size(pub u64);

impl TryFrom<Value> for Size {
    type Error = InputError;

    fn try_from(value: Value) -> Result<Size, InputError> {
        let bytes = value.as_str().and_then(parse_size).or_else(|| whole_number(&value).ok());
        bytes.filter(|&bytes| bytes > 0).map(Size).ok_or_else(|| {
            let message = format!("Expected a size of at least one byte, but found {}.", describe(&value));
            InputError::new(message, "Write it as 4096, \"4KiB\" or \"2 MB\".")
        })
    }
}

/// A virtual address: absolute, or an offset into a named region.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Value")]
pub struct Address {
    pub region: Option<Rc<str>>,
    pub offset: u64,
}

impl TryFrom<Value> for Address {
    type Error = InputError;

    fn try_from(value: Value) -> Result<Address, InputError> {
        let (name, offset) = match value.as_str().map(str::trim) {
            Some(text) if !text.starts_with(|letter: char| letter.is_ascii_digit()) => {
                match text.rsplit_once('+') {
                    Some((name, offset)) => (Some(name.trim_end()), parse_size(offset)),
                    None => (Some(text), Some(0)),
                }
            }
            _ => (None, whole_number(&value).ok()),
        };
        match offset {
            Some(offset) if name != Some("") => Ok(Address { region: name.map(Rc::from), offset }),
            _ => Err(InputError::new(
                format!("Expected an address of at most 64 bits, but found {}.", describe(&value)),
                "Write it as \"0x7f00\", 32512 or \"heap+0x10\"; hexadecimal needs its 0x.",
            )),
        }
    }
}

/// Letters from `rwx`. As on x86, any right brings reading with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Permissions(pub Rights);

impl Default for Permissions {
    fn default() -> Permissions {
        Permissions(Rights::READ | Rights::WRITE)
    }
}

impl TryFrom<String> for Permissions {
    type Error = InputError;

    fn try_from(text: String) -> Result<Permissions, InputError> {
        let lower = text.trim().to_ascii_lowercase();
        let add = |rights, letter| match letter {
            'r' => Some(rights | Rights::READ),
            'w' => Some(rights | Rights::READ | Rights::WRITE),
            'x' => Some(rights | Rights::READ | Rights::EXECUTE),
            // As /proc/PID/maps writes them: "r--p".
            '-' | 'p' => Some(rights),
            _ => None,
        };
        let rights =
            if lower == "none" { Some(Rights::NONE) } else { lower.chars().try_fold(Rights::NONE, add) };
        rights.map(Permissions).ok_or_else(|| {
            let message = format!("Expected permissions, but found {}.", describe(&text.into()));
            InputError::new(message, "Use the letters r, w and x, such as \"rw\", or \"none\".")
        })
    }
}
