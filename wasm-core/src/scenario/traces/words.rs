//! The words of a trace's line: where they part, and which are numbers and kinds of access.

use crate::paging::AccessKind::{self, Execute, Read, Write};

/// Two of these in a row have an empty cell between them.
pub const DELIMITERS: [char; 3] = [',', ';', '|'];

fn is_delimiter(byte: u8) -> bool {
    matches!(byte, b',' | b';' | b'|')
}

fn is_gap(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'"' | b'\'' | b'`' | b':' | b'=' | b'[' | b']' | b'(' | b')')
}

/// The cells of a line as tools and spreadsheets write them, up to any `#`.
pub fn cells(text: &str) -> impl Iterator<Item = &str> + Clone {
    let (bytes, mut at, mut is_filled) = (text.as_bytes(), 0, false);
    std::iter::from_fn(move || {
        loop {
            let (start, byte) = (at, *bytes.get(at).filter(|&&byte| byte != b'#')?);
            at += 1;
            if is_delimiter(byte) {
                if !std::mem::take(&mut is_filled) {
                    return Some("");
                }
            } else if !is_gap(byte) {
                // A spreadsheet quotes "16,916" to keep it in one piece.
                let is_quoted = byte.is_ascii_digit() && start > 0 && bytes[start - 1] == b'"';
                let ends = |byte: &u8| is_gap(*byte) || !is_quoted && is_delimiter(*byte);
                at += bytes[at..].iter().position(ends).unwrap_or(bytes.len() - at);
                is_filled = true;
                return Some(&text[start..at]);
            }
        }
    })
}

pub fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    cells(text).filter(|word| !word.is_empty())
}

/// Without the marks with which mail, forums and spreadsheets quote it.
pub fn unquoted(line: &str) -> &str {
    let text = line.trim_start_matches(['>', ' ', '\t']).trim_ascii();
    let inside = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inside.filter(|inside| !inside.contains('"')).map_or(text, str::trim_ascii)
}

/// A blank line, a comment, a code fence, a rule or a row of empty cells.
pub fn is_remark(text: &str) -> bool {
    match text.as_bytes() {
        [first, ..] if first.is_ascii_alphanumeric() => false,
        [b'#' | b'%', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..] => true,
        bytes => bytes.iter().all(|&byte| is_gap(byte) || is_delimiter(byte) || b"-+".contains(&byte)),
    }
}

pub fn without_prefix(address: &str) -> Option<&str> {
    address.strip_prefix("0x").or_else(|| address.strip_prefix("0X"))
}

/// Hexadecimal digits, perhaps after 0x.
pub fn is_number(word: &str) -> bool {
    let digits = without_prefix(word).unwrap_or(word);
    !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// Of a number: whether it has 0x or a letter, and so cannot be decimal.
pub fn has_letters(number: &str) -> bool {
    number.bytes().any(|digit| !digit.is_ascii_digit())
}

/// Padding is a habit of hexadecimal.
pub fn looks_hex(number: &str) -> bool {
    has_letters(number) || number.len() > 4 && number.starts_with('0')
}

pub fn hex_value(number: &str) -> Option<u64> {
    u64::from_str_radix(without_prefix(number).unwrap_or(number), 16).ok()
}

/// Decimal if it can be.
pub fn value(number: &str) -> Option<u64> {
    number.parse().ok().or_else(|| hex_value(number))
}

/// A modify is one access, which needs the right to write.
pub fn kind_of(word: &str) -> Option<AccessKind> {
    const NAMES: [(AccessKind, &[&str]); 3] = [
        (Read, &["r", "l", "rd", "ld", "read", "load", "readreq", "p_mem_rd"]),
        (Write, &["w", "s", "m", "wr", "st", "write", "store", "modify", "writereq", "p_mem_wr"]),
        (Execute, &["i", "x", "ifetch", "fetch", "inst", "instr", "exec", "execute", "p_fetch"]),
    ];
    match word.as_bytes() {
        [b'R' | b'r'] => Some(Read),
        [b'W' | b'w'] => Some(Write),
        _ => NAMES.into_iter().find_map(|(kind, names)| {
            names.iter().any(|name| name.eq_ignore_ascii_case(word)).then_some(kind)
        }),
    }
}
