//! Text to JSON values, and paths back to lines.

use jsonc_parser::ast::{self, ObjectProp};
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{ParseOptions, Scanner};
use serde::Serialize;
use serde_json::{Map, Value};

use super::spelling::parse_integer;
use crate::input_error::{InputError, Segment, excerpt};

const MAX_BYTES: usize = 32 << 20;
const MAX_DEPTH: usize = 48;
const LARGEST_EXACT: u64 = 1 << 53;

/// An error with its place in the file.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Diagnostic {
    pub message: String,
    pub hint: String,
    /// Such as `program[2].address`; empty for the file as a whole.
    pub path: String,
    /// From 1, or none if no one place is at fault.
    pub line: Option<usize>,
    pub column: Option<u32>,
    /// From 1, within the script that `path` names.
    #[serde(rename = "scriptLine", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub script_line: Option<u32>,
    /// The trace or the script at fault, if it is not the scenario.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub file: Option<Box<str>>,
}

impl From<InputError> for Diagnostic {
    fn from(InputError { message, hint, path }: InputError) -> Diagnostic {
        let (mut text, mut script_line, mut file) = (String::new(), None, None);
        for segment in path {
            text += &match segment {
                Segment::ScriptLine(line, name) => {
                    (script_line, file) = (Some(line), name.map(Box::from));
                    continue;
                }
                Segment::Index(index) => format!("[{index}]"),
                Segment::Key(key) if key.chars().all(|letter| letter.is_ascii_alphanumeric()) => {
                    format!(".{}", excerpt(&key))
                }
                Segment::Key(key) => format!("[{:?}]", excerpt(&key)),
            };
        }
        Diagnostic {
            message,
            hint,
            path: text.trim_start_matches('.').to_owned(),
            line: script_line.filter(|_| file.is_some()),
            column: file.as_ref().map(|_| 1),
            script_line: script_line.map(|line| line as u32),
            file,
        }
    }
}

impl Diagnostic {
    fn at(mut self, text: &str, offset: usize) -> Diagnostic {
        let before = text.get(..offset).unwrap_or(text);
        self.line = Some(before.matches('\n').count() + 1);
        self.column = Some(before.chars().rev().take_while(|&letter| letter != '\n').count() as u32 + 1);
        self
    }
}

pub fn parse(text: &str) -> Result<Value, Diagnostic> {
    if text.len() > MAX_BYTES {
        return Err(InputError::new(
            "The file is larger than 32 MiB, which is the limit.",
            "Use \"repeat\" or \"workload\" for long programs.",
        )
        .into());
    }
    if text.contains('\0') {
        return Err(InputError::new(
            "The file holds zero bytes, so it is not text.",
            "Save the scenario as JSON in UTF-8.",
        )
        .into());
    }
    let plain = without_digit_separators(text);
    value_of(&syntax_of(&plain)?, 0).map_err(|error| locate(text, error))
}

/// `plain` must be without digit separators.
pub(super) fn syntax_of(plain: &str) -> Result<ast::Value<'_>, Diagnostic> {
    let root = tree_of(plain)
        .map_err(|error| Diagnostic::from(syntax_error(&error, plain)).at(plain, error.range().start))?;
    let empty = || {
        InputError::new("The file is empty.", "A scenario is a JSON object, such as { \"version\": 1, … }.")
    };
    root.ok_or_else(|| empty().into())
}

/// Points at the deepest part of the path that the file has.
pub fn locate(text: &str, error: InputError) -> Diagnostic {
    let plain = without_digit_separators(text);
    let is_elsewhere = matches!(error.path.last(), Some(Segment::ScriptLine(_, Some(_))));
    let (Ok(Some(root)), false) = (tree_of(&plain), is_elsewhere) else { return error.into() };
    let (mut node, mut offset) = (&root, root.start());
    for segment in &error.path {
        (node, offset) = match (segment, node) {
            // The last, so that a repeated key is reported where it repeats.
            (Segment::Key(key), ast::Value::Object(object)) => {
                match object.properties.iter().rfind(|property| property.name.as_str() == key) {
                    Some(property) => (&property.value, property.start()),
                    None => break,
                }
            }
            (Segment::Index(index), ast::Value::Array(array)) if *index < array.elements.len() => {
                (&array.elements[*index], array.elements[*index].start())
            }
            (Segment::ScriptLine(line, _), ast::Value::Array(lines)) => match lines.elements.get(line - 1) {
                Some(line) => (line, line.start()),
                None => break,
            },
            _ => break,
        };
    }
    Diagnostic::from(error).at(&plain, offset)
}

fn tree_of(text: &str) -> Result<Option<ast::Value<'_>>, ParseError> {
    // A missing comma in a list of numbers would silently change its meaning.
    let options =
        ParseOptions { allow_missing_commas: false, allow_non_finite_numbers: false, ..Default::default() };
    Ok(jsonc_parser::parse_to_ast(text, &Default::default(), &options)?.value)
}

/// Turns a bare `1_000` into `1000 `, so that every offset stays where it was.
pub(super) fn without_digit_separators(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    let mut scanner = Scanner::new(rest, &Default::default());
    while let Ok(Some(token)) = scanner.scan() {
        let (start, end) = (scanner.token_start(), scanner.token_end());
        if matches!(token, Token::Number(_)) && rest[end..].starts_with('_') {
            let length =
                rest[start..].find(|letter: char| !letter.is_ascii_alphanumeric() && !"_.-".contains(letter));
            let (number, after) =
                rest[start..].split_at(length.unwrap_or(rest.len() - start).max(end - start));
            plain += &rest[..start];
            plain += &number.replace('_', "");
            plain += &" ".repeat(number.matches('_').count());
            rest = after;
            scanner = Scanner::new(rest, &Default::default());
        }
    }
    plain + rest
}

fn syntax_error(error: &ParseError, text: &str) -> InputError {
    use ParseErrorKind::*;
    let found = text.get(error.range().start..).and_then(|rest| rest.chars().next());
    let hint = match (error.kind(), found) {
        (_, Some('“' | '”' | '‘' | '’')) => "Use straight quotes; a word processor has curled these.",
        (_, Some('`')) => "Remove the ``` lines that Markdown puts around code.",
        (NonFiniteNumbersNotAllowed, _) => "Write a finite number.",
        (UnterminatedArray | UnterminatedObject | UnterminatedCommentBlock, _) | (_, None) => {
            "Close what is opened here, or check whether the file was cut short."
        }
        (String(_), _) => "End the text with a quote on the same line, and write a backslash as \\\\.",
        (ExpectedComma, _) => "Put a comma after this item, and quotes around a value such as \"4KiB\".",
        (MultipleRootJsonValues, _) => "A file holds one scenario. Look for a brace that closes too early.",
        (NestingDepthExceeded, _) => "Remove some of the brackets.",
        _ => "Put quotes around text, and commas between items.",
    };
    InputError::new(
        format!("This is not valid JSON: {}.", error.kind().to_string().to_ascii_lowercase()),
        hint,
    )
}

fn value_of(node: &ast::Value, depth: usize) -> Result<Value, InputError> {
    if depth > MAX_DEPTH {
        return Err(InputError::new(
            format!("This is nested more than {MAX_DEPTH} deep, which is the limit."),
            "Remove some of the brackets.",
        ));
    }
    Ok(match node {
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::BooleanLit(literal) => literal.value.into(),
        ast::Value::StringLit(literal) => literal.value.as_ref().into(),
        ast::Value::NumberLit(literal) => number_of(literal.value)?,
        ast::Value::Array(array) => {
            let item = |(index, item)| value_of(item, depth + 1).map_err(|error| error.at(index));
            Value::Array(array.elements.iter().enumerate().map(item).collect::<Result<_, _>>()?)
        }
        ast::Value::Object(object) => {
            let mut map = Map::new();
            for ObjectProp { name, value, .. } in &object.properties {
                let key = name.as_str();
                let value = value_of(value, depth + 1).map_err(|error| error.at(key))?;
                if map.insert(key.to_owned(), value).is_some() {
                    let message = format!("The key \"{}\" appears twice in this object.", excerpt(key));
                    return Err(InputError::new(message, "Keep one of them.").at(key));
                }
            }
            Value::Object(map)
        }
    })
}

pub(super) fn number_of(literal: &str) -> Result<Value, InputError> {
    let number = match parse_integer(literal) {
        Some(integer) => (integer <= LARGEST_EXACT).then(|| integer.into()),
        None => {
            literal.parse::<f64>().ok().filter(|number| number.abs() <= LARGEST_EXACT as f64).map(Value::from)
        }
    };
    number.ok_or_else(|| {
        let literal = excerpt(literal);
        let message = format!("The number {literal} is above 2^53, where programs that read JSON round.");
        InputError::new(message, format!("If it is an address or a value, put it in quotes: \"{literal}\"."))
    })
}
