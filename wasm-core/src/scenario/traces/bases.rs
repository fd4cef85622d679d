//! Telling in which base a file writes its addresses without 0x.

use std::collections::BTreeSet;

use super::Base;
use super::words::{has_letters, hex_value};
use crate::input_error::InputError;

/// Among this many hexadecimal digits that vary, some letter would be all but certain.
const TELLING_DIGITS: u32 = 40;
/// Alignment is judged from this many addresses. Letters and padding count in the whole file.
const SAMPLED: u64 = 4096;

/// What the addresses so far say about their base.
#[derive(Default)]
pub struct Evidence {
    pub addresses: u64,
    lettered: u64,
    /// The line of the first address with a letter.
    pub first_lettered: Option<u64>,
    padded: bool,
    /// Read as hexadecimal.
    sample: BTreeSet<u64>,
}

/// The value of digits that were read as hexadecimal, and have turned out to be decimal.
pub fn as_decimal(value: u64) -> u64 {
    (0..16).rev().fold(0, |sum, digit| sum * 10 + (value >> (4 * digit) & 0xf))
}

/// Whether a file's first addresses are binary and, if so, whether that is only a guess.
pub fn binary(addresses: &[&str]) -> Option<bool> {
    let is_bits =
        |digits: &str| !digits.is_empty() && digits.bytes().all(|digit| matches!(digit, b'0' | b'1'));
    if addresses.iter().all(|address| address.strip_prefix("0b").is_some_and(is_bits)) {
        return (!addresses.is_empty()).then_some(false);
    }
    let longest = addresses.iter().map(|address| address.len()).max()?;
    // 00010000 and 00011000 are more likely the starts of pages.
    let is_likely =
        longest > 5 && addresses.len() > 1 && !addresses.iter().all(|address| address.ends_with("000"));
    (addresses.iter().all(|address| is_bits(address)) && (longest > 16 || is_likely)).then_some(longest <= 16)
}

impl Evidence {
    pub fn note(&mut self, digits: &str, line: u64) {
        self.addresses += 1;
        self.padded |= digits.len() > 1 && digits.starts_with('0');
        if has_letters(digits) {
            self.lettered += 1;
            self.first_lettered.get_or_insert(line);
        } else if self.addresses <= SAMPLED {
            self.sample.extend(hex_value(digits).filter(|&value| value > 0));
        }
    }

    /// The digits in which each address differs from its neighbour, without the zeros at its end.
    fn varying_digits(&self) -> u32 {
        let varying = |(low, high): (&u64, &u64)| {
            ((low ^ high).ilog2() / 4 + 1).saturating_sub((low | high).trailing_zeros() / 4)
        };
        self.sample.iter().zip(self.sample.iter().skip(1)).map(varying).sum()
    }

    /// Whether three in four pass a test of their zero bits at the end, as hexadecimal and as decimal.
    fn mostly(&self, test: fn(u32, u32) -> bool) -> bool {
        let passes = |value: &&u64| test(value.trailing_zeros(), as_decimal(**value).trailing_zeros());
        self.sample.len() > 1 && self.sample.iter().filter(passes).count() * 4 >= self.sample.len() * 3
    }

    /// The base, and whether it is only a guess.
    pub fn verdict(&self, usually_hex: bool) -> Result<(Base, bool), InputError> {
        let Evidence { addresses, lettered, padded, .. } = *self;
        if lettered > 0 && lettered * 100 < addresses && !padded && !usually_hex {
            let message = format!(
                "This address has hexadecimal letters, but {} of the file's {addresses} have only digits.",
                addresses - lettered
            );
            return Err(InputError::new(message, "Mend the line, or set the trace's \"base\" to \"hex\"."));
        }
        if lettered > 0 {
            return Ok((Base::Hex, false));
        }
        // Accesses are aligned in their true base. But people also like 100 and 2000 in decimal.
        let is_long = self.sample.last().is_some_and(|&highest| highest > 0xffff);
        let is_aligned = self.sample.iter().all(|value| value.is_multiple_of(4));
        let skips_tens = self.sample.len() > (if is_long { 1 } else { 3 })
            && self.sample.iter().any(|value| !value.is_multiple_of(16))
            && self.sample.iter().any(|&value| !as_decimal(value).is_multiple_of(4));
        let fits_hex = is_aligned && skips_tens
            || self.mostly(|hex, decimal| hex >= 4 && hex > decimal) && (is_long || usually_hex);
        let fits_decimal = self.mostly(|hex, decimal| decimal >= 6 && decimal >= hex);
        match (self.varying_digits() >= TELLING_DIGITS, padded, fits_hex) {
            (true, false, false) => Ok((Base::Decimal, false)),
            (true, true, false) | (true, false, true) => Err(InputError::new(
                format!(
                    "The base is ambiguous: the addresses are {} as hexadecimal ones are, but none has a letter.",
                    if padded { "padded" } else { "aligned" }
                ),
                "Set the trace's \"base\" to \"hex\" or \"decimal\".",
            )),
            _ if padded || fits_hex || usually_hex && !fits_decimal && addresses < SAMPLED => {
                Ok((Base::Hex, true))
            }
            _ => Ok((Base::Decimal, true)),
        }
    }
}
