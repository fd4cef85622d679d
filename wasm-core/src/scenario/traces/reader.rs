//! From pieces of text to a trace, keeping none of the text.

use std::collections::BTreeSet;

use super::bases::{Evidence, as_decimal, has_letters};
use super::dialects::{Line, Record, likeliest_dialect, without_prefix};
use super::regions::CHUNK;
use super::{BLOCK, Base, Block, Dialect, KINDS, Trace, TraceSpec, TraceSummary};
use crate::paging::AccessKind;
use crate::refusal::{Refusal, excerpt};
use crate::scenario::Problem;

const MAX_ACCESSES: u64 = 50_000_000;
const MAX_LINE_BYTES: usize = 1 << 16;
const MAX_LINES_WITHOUT_RECORD: u64 = 1_000_000;
const MAX_BYTES_WITHOUT_RECORD: usize = 64 << 20;
const MAX_ACCESS_BYTES: u64 = 4096;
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
    dialect: Option<Dialect>,
    /// The head of the file until the dialect is known, and then an unfinished line.
    pending: String,
    line: u64,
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
            base: None,
            base_is_guess: false,
            unit: spec.unit.map_or(1, |unit| unit.0),
            accesses: 0,
            fetches_left_out: 0,
            skipped_lines: 0,
            first_skipped: None,
        };
        TraceReader {
            dialect: spec.dialect,
            spec,
            pending: String::new(),
            line: 0,
            latest_record: 0,
            bytes_since_record: 0,
            evidence: Evidence::default(),
            summary,
            blocks: Vec::new(),
        }
    }

    /// `share` is how much of the file has been read, with this piece.
    pub fn push(&mut self, text: &str, share: f64) -> Result<(), Problem> {
        // The rate so far foretells the count, which spares reading up to the limit.
        if self.summary.accesses > 1_000_000
            && self.summary.accesses as f64 > 1.25 * MAX_ACCESSES as f64 * share
        {
            return Err(self.problem(None, too_many()));
        }
        if text.as_bytes().contains(&0) {
            return Err(self.problem(
                None,
                Refusal::new(
                    "This is binary data, and a trace is text.",
                    "Convert it with the tool that made it, or unpack it if it is an archive.",
                ),
            ));
        }
        self.pending += text;
        if self.dialect.is_none() && self.pending.len() < HEAD_BYTES {
            Ok(())
        } else {
            self.read_lines(false)
        }
    }

    pub fn finish(mut self) -> Result<(TraceSpec, Trace), Problem> {
        self.read_lines(true)?;
        if self.latest_record == 0 {
            return Err(self.problem(
                None,
                Refusal::new(
                    "The file has no access in it.",
                    "Check that it is the trace, and not a log or a summary.",
                ),
            ));
        }
        self.settle_base()?;
        let (chunks, highest) = self.settle_addresses().map_err(|refusal| self.problem(None, refusal))?;
        Ok((self.spec, Trace { summary: self.summary, blocks: self.blocks, chunks, highest }))
    }

    fn problem(&self, line: Option<u64>, refusal: Refusal) -> Problem {
        Problem {
            file: Some((*self.spec.file).into()),
            line: line.map(|line| line as usize),
            column: line.map(|_| 1),
            ..refusal.into()
        }
    }

    fn read_lines(&mut self, at_end: bool) -> Result<(), Problem> {
        let mut text = std::mem::take(&mut self.pending);
        let dialect = *self.dialect.get_or_insert_with(|| likeliest_dialect(&text));
        self.summary.dialect = dialect;
        let mut rest = text.as_str();
        // A CR at the very end may be half of a CRLF.
        while let Some((line, after)) = first_line(rest)
            .filter(|(_, after)| at_end || !(after.is_empty() && rest.ends_with('\r')))
            .or((at_end && !rest.is_empty()).then_some((rest, "")))
        {
            self.line += 1;
            self.read_line(dialect, line).map_err(|refusal| self.problem(Some(self.line), refusal))?;
            rest = after;
        }
        if rest.len() > MAX_LINE_BYTES {
            return Err(self.problem(Some(self.line + 1), too_long()));
        }
        text.drain(..text.len() - rest.len());
        self.pending = text;
        Ok(())
    }

    fn read_line(&mut self, dialect: Dialect, line: &str) -> Result<(), Refusal> {
        match dialect.read(line) {
            _ if line.len() > MAX_LINE_BYTES => return Err(too_long()),
            Line::Record(record) => return self.add(dialect, record),
            Line::Remark => {}
            Line::Wrong if !self.could_be_heading(line) => {
                let (name, example) = dialect.described();
                let message = format!(
                    "\"{}\" is not a record of the {name} dialect, such as \"{example}\".",
                    excerpt(line.trim())
                );
                return Err(Refusal::new(
                    message,
                    "Mend or remove the line; or name the \"dialect\", if the file is of another.",
                ));
            }
            _ => {
                self.summary.skipped_lines += 1;
                self.summary.first_skipped.get_or_insert(self.line);
            }
        }
        self.bytes_since_record += line.len();
        if self.line - self.latest_record > MAX_LINES_WITHOUT_RECORD
            || self.bytes_since_record > MAX_BYTES_WITHOUT_RECORD
        {
            return Err(Refusal::new(
                "A million lines or 64 MiB have gone by without an access, which is the limit.",
                "Check that it is a trace.",
            ));
        }
        Ok(())
    }

    /// A heading has a word in it, where a damaged first record has only figures and a kind.
    fn could_be_heading(&self, line: &str) -> bool {
        let has_word = line
            .split(|letter: char| !letter.is_alphanumeric())
            .any(|word| word.len() > 2 && word.chars().all(char::is_alphabetic));
        has_word && self.latest_record == 0 && self.summary.skipped_lines < MAX_HEADING_LINES
    }

    fn add(&mut self, dialect: Dialect, Record { kind, address, bytes }: Record) -> Result<(), Refusal> {
        (self.latest_record, self.bytes_since_record) = (self.line, 0);
        let (address, undecided) = self.number(dialect, address)?;
        if kind == AccessKind::Execute && !self.spec.fetches {
            self.summary.fetches_left_out += 1;
            return Ok(());
        }
        if bytes > MAX_ACCESS_BYTES {
            return Err(Refusal::new(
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
    fn number(&mut self, dialect: Dialect, text: &str) -> Result<(u64, bool), Refusal> {
        let (digits, base) = without_prefix(text)
            .map_or((text, dialect.base().or(self.spec.base)), |digits| (digits, Some(Base::Hex)));
        let lettered = base != Some(Base::Hex) && has_letters(digits);
        // Seventeen digits are too many for hexadecimal.
        let base =
            base.or((digits.len() > 16 && !lettered && !digits.starts_with('0')).then_some(Base::Decimal));
        if digits.len() == text.len() && dialect.base().is_none() {
            self.evidence.note(digits, self.line);
        }
        let value =
            u64::from_str_radix(digits, if base == Some(Base::Decimal) { 10 } else { 16 }).map_err(|_| {
                let fault =
                    if lettered && base.is_some() { "is not decimal" } else { "has more than 64 bits" };
                Refusal::new(
                    format!("The address {} {fault}.", excerpt(text)),
                    "Check the line, and the trace's \"base\".",
                )
            })?;
        Ok((value, base.is_none()))
    }

    fn settle_base(&mut self) -> Result<(), Problem> {
        if self.evidence.addresses > 0 {
            let verdict = self.spec.base.map_or_else(
                || self.evidence.verdict(self.summary.dialect == Dialect::AddressKind),
                |base| Ok((base, false)),
            );
            let (base, is_guess) =
                verdict.map_err(|refusal| self.problem(Some(self.evidence.first_lettered), refusal))?;
            (self.summary.base, self.summary.base_is_guess) = (Some(base), is_guess);
        }
        Ok(())
    }

    /// Gives each address its base and its unit. Returns the chunks touched, and the highest address.
    fn settle_addresses(&mut self) -> Result<(BTreeSet<u64>, u64), Refusal> {
        let (mut chunks, mut highest, mut recent) = (BTreeSet::new(), 0, vec![u64::MAX; 1 << 16]);
        for (address, details) in
            self.blocks.iter_mut().flat_map(|block| block.addresses.iter_mut().zip(&mut block.details))
        {
            if *details & UNDECIDED != 0 && self.summary.base == Some(Base::Decimal) {
                *address = as_decimal(*address);
            }
            *details &= !UNDECIDED;
            let beyond = || {
                Refusal::new(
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
                    return Err(Refusal::new(
                        "The trace is scattered over more than 1 TiB, which is the limit.",
                        "Check its \"base\" and \"unit\".",
                    ));
                }
            }
        }
        Ok((chunks, highest))
    }
}

fn too_many() -> Refusal {
    Refusal::new(
        "At its rate so far, the trace has more than 50 million accesses, which is the limit.",
        "Keep a part of it, as with `head`.",
    )
}

fn too_long() -> Refusal {
    Refusal::new(
        "This line is longer than 64 KiB, which is the limit.",
        "A trace has one access on each line.",
    )
}

/// A finished line, and what follows its LF, CRLF or CR.
fn first_line(text: &str) -> Option<(&str, &str)> {
    let (line, ending) = text.split_at(text.bytes().position(|byte| byte == b'\n' || byte == b'\r')?);
    Some((line, &ending[1 + usize::from(ending.starts_with("\r\n"))..]))
}
