//! From pieces of text to a trace, keeping none of the text.

use std::collections::BTreeSet;

use super::bases::{Evidence, as_decimal, binary};
use super::dialects::{Line, Record, reference_string};
use super::errors::{too_long, too_many, unknown, without_records, wrong};
use super::recognition::{Reading, recognize};
use super::regions::CHUNK;
use super::words::{has_letters, kind_of, looks_hex, unquoted, without_prefix, words};
use super::{BLOCK, Base, Block, Dialect, KINDS, Trace, TraceSpec, TraceSummary};
use crate::input_error::{InputError, excerpt};
use crate::paging::AccessKind;
use crate::scenario::Diagnostic;

const MAX_ACCESSES: u64 = 50_000_000;
const MAX_LINE_BYTES: usize = 1 << 16;
const MAX_LINES_WITHOUT_RECORD: u64 = 1_000_000;
const MAX_BYTES_WITHOUT_RECORD: usize = 64 << 20;
const MAX_ACCESS_BYTES: u64 = 4096;
const PAGE_BYTES: u64 = 4096;
/// Populating more than this would pass the limit of 1 TiB.
const MAX_CHUNKS: usize = 1 << 19;
/// The dialect is told from this much of the text.
const HEAD_BYTES: usize = 1 << 18;
/// A title and column names may come before the first record.
const MAX_HEADING_LINES: u64 = 5;
/// Marks, in a record's details, an address whose digits were read as hexadecimal until the whole file can tell.
const UNDECIDED: u16 = 1 << 15;

pub struct TraceReader {
    spec: TraceSpec,
    reading: Option<Reading>,
    /// If the dialect, the scenario or the head of the file settles it.
    base: Option<Base>,
    /// The head of the file until the dialect is known, and then an unfinished line.
    pending: String,
    line: u64,
    is_past_heading: bool,
    latest_record: u64,
    bytes_since_record: usize,
    evidence: Evidence,
    summary: TraceSummary,
    blocks: Vec<Block>,
}

impl TraceReader {
    pub fn new(spec: TraceSpec) -> TraceReader {
        let summary = TraceSummary {
            file: spec.file.clone(),
            dialect: Dialect::List,
            columns: Vec::new(),
            columns_are_guess: false,
            base: None,
            base_is_guess: false,
            unit: spec.unit.map_or(1, |unit| unit.0),
            accesses: 0,
            fetches_left_out: 0,
            passed_over: 0,
            skipped_lines: 0,
            first_skipped: None,
        };
        TraceReader {
            reading: None,
            base: None,
            spec,
            pending: String::new(),
            line: 0,
            is_past_heading: false,
            latest_record: 0,
            bytes_since_record: 0,
            evidence: Evidence::default(),
            summary,
            blocks: Vec::new(),
        }
    }

    /// `share` is how much of the file has been read, with this piece.
    pub fn push(&mut self, text: &str, share: f64) -> Result<(), Diagnostic> {
        // The rate so far foretells the count, which spares reading up to the limit.
        if self.summary.accesses > 1_000_000
            && self.summary.accesses as f64 > 1.25 * MAX_ACCESSES as f64 * share
        {
            return Err(self.diagnostic(None, too_many()));
        }
        if text.as_bytes().contains(&0) {
            return Err(self.diagnostic(
                None,
                InputError::new(
                    "This is binary data, and a trace is text.",
                    "Convert it with the tool that made it, or unpack it if it is an archive.",
                ),
            ));
        }
        if text.is_ascii() {
            self.pending += text;
        } else {
            self.pending.extend(text.chars().filter_map(plain));
        }
        if self.reading.is_none() && self.pending.len() < HEAD_BYTES {
            Ok(())
        } else {
            self.read_lines(false)
        }
    }

    pub fn finish(mut self) -> Result<(TraceSpec, Trace), Diagnostic> {
        self.read_lines(true)?;
        if self.latest_record == 0 {
            return Err(
                self.diagnostic(self.summary.first_skipped, without_records(&self.spec, &self.summary))
            );
        }
        self.settle_base()?;
        let (chunks, highest) = self.settle_addresses().map_err(|error| self.diagnostic(None, error))?;
        Ok((self.spec, Trace { summary: self.summary, blocks: self.blocks, chunks, highest }))
    }

    fn diagnostic(&self, line: Option<u64>, error: InputError) -> Diagnostic {
        Diagnostic {
            file: Some((*self.spec.file).into()),
            line: line.map(|line| line as usize),
            column: line.map(|_| 1),
            ..error.into()
        }
    }

    fn read_lines(&mut self, at_end: bool) -> Result<(), Diagnostic> {
        let mut text = std::mem::take(&mut self.pending);
        let reading = match self.reading.take() {
            Some(reading) => reading,
            None => {
                self.read_head(if at_end { &text } else { &text[..text.rfind(['\n', '\r']).unwrap_or(0)] })?
            }
        };
        let mut rest = text.as_str();
        // A CR at the very end may be half of a CRLF.
        while let Some((line, after)) = first_line(rest)
            .filter(|(_, after)| at_end || !(after.is_empty() && rest.ends_with('\r')))
            .or((at_end && !rest.is_empty()).then_some((rest, "")))
        {
            self.line += 1;
            self.read_line(&reading, line).map_err(|error| self.diagnostic(Some(self.line), error))?;
            rest = after;
        }
        if rest.len() > MAX_LINE_BYTES {
            return Err(self.diagnostic(Some(self.line + 1), too_long()));
        }
        text.drain(..text.len() - rest.len());
        (self.pending, self.reading) = (text, Some(reading));
        Ok(())
    }

    fn read_head(&mut self, head: &str) -> Result<Reading, Diagnostic> {
        let reading = recognize(&self.spec, head).map_err(|(line, error)| self.diagnostic(line, error))?;
        self.summary.dialect = reading.dialect;
        self.base = reading.dialect.base().or(self.spec.base);
        if reading.counts_pages && self.spec.unit.is_none() {
            self.summary.unit = PAGE_BYTES;
        }
        if let Some(layout) = &reading.layout {
            (self.summary.columns, self.summary.columns_are_guess) = (layout.names(), layout.is_guess);
            self.base = self.base.or(layout.base);
        }
        let addresses = reading.addresses_in(head);
        if reading.dialect == Dialect::Dinero
            && self.spec.dialect.is_none()
            && !addresses.iter().copied().any(looks_hex)
        {
            // Only its shape says that it is Dinero's, and so hexadecimal.
            self.base = self.spec.base.or(self.base);
            (self.summary.base, self.summary.base_is_guess) = (self.base, self.spec.base.is_none());
        } else if let Some(is_guess) = binary(&addresses).filter(|_| self.base.is_none()) {
            (self.base, self.summary.base_is_guess) = (Some(Base::Binary), is_guess);
        } else if reading.counts_pages && reading.layout.is_none() && !addresses.into_iter().any(has_letters)
        {
            self.base.get_or_insert(Base::Decimal);
        }
        Ok(reading)
    }

    fn read_line(&mut self, reading: &Reading, line: &str) -> Result<(), InputError> {
        match reading.read(line) {
            _ if line.len() > MAX_LINE_BYTES => return Err(too_long()),
            Line::Record(record) => return self.add(reading.dialect, record),
            Line::References => {
                let mut addresses = reference_string(unquoted(line)).into_iter().flatten();
                let read = |address| Record { kind: AccessKind::Read, address, bytes: 1 };
                return addresses.try_for_each(|address| self.add(reading.dialect, read(address)));
            }
            Line::Remark => {}
            Line::Heading => self.is_past_heading = true,
            Line::PassedOver => self.summary.passed_over += 1,
            Line::OtherProcess => {
                return Err(InputError::new(
                    format!(
                        "\"{}\" is of a second process, and a trace has one address space.",
                        excerpt(line.trim())
                    ),
                    "Give each process a file of its own; or call that column \"other\", if they share their pages.",
                ));
            }
            Line::Wrong if reading.is_unknown && self.latest_record == 0 => return Err(unknown()),
            Line::Wrong if !self.could_be_heading(line) => return Err(wrong(reading, line)),
            _ => {
                self.summary.skipped_lines += 1;
                self.summary.first_skipped.get_or_insert(self.line);
            }
        }
        self.bytes_since_record += line.len();
        if self.line - self.latest_record > MAX_LINES_WITHOUT_RECORD
            || self.bytes_since_record > MAX_BYTES_WITHOUT_RECORD
        {
            return Err(InputError::new(
                "A million lines or 64 MiB have gone by without an access, which is the limit.",
                "Check that it is a trace.",
            ));
        }
        Ok(())
    }

    /// A heading has a word in it, where a damaged first record has figures and a kind.
    fn could_be_heading(&self, line: &str) -> bool {
        let has_word = line
            .split(|letter: char| !letter.is_alphanumeric())
            .any(|word| word.len() > 2 && word.chars().all(char::is_alphabetic));
        let is_record = words(line).any(|word| word.len() == 1 && kind_of(word).is_some())
            && words(line).any(|word| word.starts_with(|digit: char| digit.is_ascii_digit()));
        has_word
            && !is_record
            && !self.is_past_heading
            && self.latest_record == 0
            && self.summary.skipped_lines < MAX_HEADING_LINES
    }

    fn add(&mut self, dialect: Dialect, Record { kind, address, bytes }: Record) -> Result<(), InputError> {
        (self.latest_record, self.bytes_since_record) = (self.line, 0);
        let (address, undecided) = self.number(dialect, address)?;
        if kind == AccessKind::Execute && !self.spec.fetches {
            self.summary.fetches_left_out += 1;
            return Ok(());
        }
        if bytes > MAX_ACCESS_BYTES {
            return Err(InputError::new(
                format!("An access has at most {MAX_ACCESS_BYTES} bytes, and this one has {bytes}."),
                "Check the line.",
            ));
        }
        if self.summary.accesses == MAX_ACCESSES {
            return Err(too_many());
        }
        if self.summary.accesses.is_multiple_of(BLOCK as u64) {
            self.blocks
                .push(Block { addresses: Vec::with_capacity(BLOCK), details: Vec::with_capacity(BLOCK) });
        }
        let block = self.blocks.last_mut().expect("the first access adds a block");
        let kind = KINDS.iter().position(|&known| known == kind).unwrap_or(0) as u16;
        block.addresses.push(address);
        block.details.push((bytes.max(1) as u16) << 2 | kind | if undecided { UNDECIDED } else { 0 });
        self.summary.accesses += 1;
        Ok(())
    }

    /// Its value, and whether that still depends on the rest of the file.
    fn number(&mut self, dialect: Dialect, text: &str) -> Result<(u64, bool), InputError> {
        let (digits, base) = match without_prefix(text) {
            Some(digits) => (digits, Some(Base::Hex)),
            None if self.base == Some(Base::Binary) => (text.strip_prefix("0b").unwrap_or(text), self.base),
            None => (text, self.base),
        };
        let lettered = base != Some(Base::Hex) && has_letters(digits);
        // Seventeen digits are too many for hexadecimal.
        let base =
            base.or((digits.len() > 16 && !lettered && !digits.starts_with('0')).then_some(Base::Decimal));
        if digits.len() == text.len() && dialect.base().is_none() {
            self.evidence.note(digits, self.line);
        }
        let radix = match base {
            Some(Base::Binary) => 2,
            Some(Base::Decimal) => 10,
            _ => 16,
        };
        let value = u64::from_str_radix(digits, radix).map_err(|_| {
            let fault = match radix {
                _ if digits.chars().all(|digit| digit.is_digit(radix)) => "has more than 64 bits",
                2 => "is not binary",
                _ => "is not decimal",
            };
            InputError::new(
                format!("The address {} {fault}.", excerpt(text)),
                "Check the line, and the trace's \"base\".",
            )
        })?;
        Ok((value, base.is_none()))
    }

    fn settle_base(&mut self) -> Result<(), Diagnostic> {
        if self.evidence.addresses > 0 {
            let verdict = self.base.map_or_else(
                || self.evidence.verdict(self.summary.dialect == Dialect::AddressKind),
                |base| Ok((base, self.summary.base_is_guess)),
            );
            let (base, is_guess) =
                verdict.map_err(|error| self.diagnostic(self.evidence.first_lettered, error))?;
            (self.summary.base, self.summary.base_is_guess) = (Some(base), is_guess);
        }
        Ok(())
    }

    /// Gives each address its base and its unit. Returns the chunks touched, and the highest address.
    fn settle_addresses(&mut self) -> Result<(BTreeSet<u64>, u64), InputError> {
        let (mut chunks, mut highest, mut recent) = (BTreeSet::new(), 0, vec![u64::MAX; 1 << 16]);
        for (address, details) in
            self.blocks.iter_mut().flat_map(|block| block.addresses.iter_mut().zip(&mut block.details))
        {
            if *details & UNDECIDED != 0 && self.summary.base == Some(Base::Decimal) {
                *address = as_decimal(*address);
            }
            *details &= !UNDECIDED;
            let beyond = || {
                InputError::new(
                    format!("{address:#x} times the unit is past the last address."),
                    "Check the trace's \"unit\".",
                )
            };
            *address = address.checked_mul(self.summary.unit).ok_or_else(beyond)?;
            let last = address.saturating_add(u64::from(*details >> 2) - 1);
            highest = highest.max(last);
            for chunk in [CHUNK.number(*address), CHUNK.number(last)] {
                if std::mem::replace(&mut recent[chunk as usize & 0xffff], chunk) != chunk
                    && chunks.insert(chunk)
                    && chunks.len() > MAX_CHUNKS
                {
                    return Err(InputError::new(
                        "The trace is scattered over more than 1 TiB, which is the limit.",
                        "Check its \"base\" and \"unit\".",
                    ));
                }
            }
        }
        Ok((chunks, highest))
    }
}

/// Text from a web page or a word processor has other spaces than the plain one, and some without width.
fn plain(letter: char) -> Option<char> {
    match letter {
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => None,
        '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        _ if letter.is_whitespace() && !letter.is_ascii() => Some(' '),
        _ => Some(letter),
    }
}

/// A finished line, and what follows its LF, CRLF or CR.
fn first_line(text: &str) -> Option<(&str, &str)> {
    let (line, ending) = text.split_at(text.bytes().position(|byte| byte == b'\n' || byte == b'\r')?);
    Some((line, &ending[1 + usize::from(ending.starts_with("\r\n"))..]))
}
