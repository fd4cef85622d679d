//! Telling from a whole file whether its addresses without 0x are hexadecimal or decimal.

use super::Base;
use crate::refusal::Refusal;

/// Among this many hexadecimal digits, some letter would be all but certain.
const TELLING_DIGITS: u64 = 40;

#[derive(Default)]
pub struct Evidence {
    pub addresses: u64,
    digits: u64,
    lettered: u64,
    /// The line of the first address with a letter.
    pub first_lettered: u64,
    padded: bool,
}

pub fn has_letters(digits: &str) -> bool {
    digits.bytes().any(|digit| !digit.is_ascii_digit())
}

/// The value of digits that were read as hexadecimal, and have turned out to be decimal.
pub fn as_decimal(value: u64) -> u64 {
    (0..16).rev().fold(0, |sum, digit| sum * 10 + (value >> (4 * digit) & 0xf))
}

impl Evidence {
    pub fn note(&mut self, digits: &str, line: u64) {
        self.addresses += 1;
        self.digits += digits.len() as u64;
        self.padded |= digits.len() > 1 && digits.starts_with('0');
        if has_letters(digits) {
            self.lettered += 1;
            self.first_lettered = if self.lettered == 1 { line } else { self.first_lettered };
        }
    }

    /// The base, and whether it is only a guess.
    pub fn verdict(&self, usually_hex: bool) -> Result<(Base, bool), Refusal> {
        let Evidence { addresses, digits, lettered, padded, .. } = *self;
        if lettered > 0 && lettered * 100 < addresses && !padded && !usually_hex {
            let message = format!(
                "This address has hexadecimal letters, but {} of the file's {addresses} have only digits.",
                addresses - lettered
            );
            return Err(Refusal::new(message, "Mend the line, or set the trace's \"base\" to \"hex\"."));
        }
        // Padding is a habit of hexadecimal, and outweighs the lack of letters, which aligned addresses may well have.
        let is_telling = lettered > 0 || digits >= TELLING_DIGITS && !padded;
        let is_hex = lettered > 0 || padded || usually_hex && !is_telling;
        Ok((if is_hex { Base::Hex } else { Base::Decimal }, !is_telling))
    }
}
