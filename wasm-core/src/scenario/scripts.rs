//! A lane whose scheme is a script: its `source` or `file`, and the structures that the script declares.

use serde::Deserialize;
use serde_json::Value;

use super::TraceStore;
use super::caches::CacheSpec;
use super::reader::{Either, read, read_key};
use super::spelling::Size;
use crate::hardware::{MAX_FIELDS, Replacement};
use crate::input_error::{InputError, Segment};
use crate::paging::PageSize;
use crate::schemes::script::{BLANK_SCRIPT, Design, Hook, Kind, Place, ScriptError, Structure};

pub const SCRIPT_KEYS: [&str; 2] = ["source", "file"];
const MAX_CACHE_ENTRIES: u32 = 4096;
const MAX_ROWS: u64 = 1 << 24;

#[derive(Clone, Debug, PartialEq)]
pub enum ScriptSpec {
    Source(String),
    File(String),
}

impl ScriptSpec {
    pub fn file(&self) -> Option<&str> {
        if let ScriptSpec::File(name) = self { Some(name) } else { None }
    }
}

/// What the interpreter has found by running the top level.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Outline {
    Error(ScriptError),
    Found { hooks: Vec<(Hook, usize)>, declarations: Vec<Declaration> },
}

#[derive(Deserialize)]
struct Declaration {
    kind: String,
    name: String,
    fields: Vec<String>,
    options: Value,
    line: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Per {
    #[default]
    Vm,
    Process,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Owner {
    #[default]
    Guest,
    Host,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Addresses {
    #[default]
    Virtual,
    GuestPhysical,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RegisterOptions {
    per: Option<Per>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TableOptions {
    rows: u64,
    per: Option<Per>,
    owner: Option<Owner>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CacheOptions {
    entries: u32,
    ways: Option<u32>,
    replacement: Option<Replacement>,
    block: Option<Size>,
    addresses: Option<Addresses>,
}

/// `item` stands at `path`.
pub fn design_of(item: &Value, path: &[Segment], store: &TraceStore) -> Result<Design, InputError> {
    let (key, spec) =
        match (read_key::<Either<String, Vec<String>>>(item, "source")?, read_key(item, "file")?) {
            (Some(_), Some(_)) => {
                return Err(InputError::new(
                    "A script has a \"source\" or a \"file\", not both.",
                    "Remove one.",
                )
                .at("file"));
            }
            (None, Some(file)) => ("file", ScriptSpec::File(file)),
            (Some(Either::Short(text)), None) => ("source", ScriptSpec::Source(text)),
            (Some(Either::Long(lines)), None) => ("source", ScriptSpec::Source(lines.join("\n"))),
            (None, None) => ("source", ScriptSpec::Source(BLANK_SCRIPT.to_owned())),
        };
    let script = store.find_script(&spec).map_err(|error| error.at(key))?;
    let place = Place { path: [path, &[key.into()]].concat(), file: spec.file().map(str::to_owned) };
    let (hooks, declarations) =
        match serde_json::from_str(&script.outline()).expect("the interpreter writes this") {
            Outline::Error(error) => return Err(place.error(error)),
            Outline::Found { hooks, declarations } => (hooks, declarations),
        };
    let structures = declarations.into_iter().map(|declaration| {
        let line = declaration.line;
        structure_of(declaration)
            .map_err(|InputError { message, hint, .. }| place.error(ScriptError { message, hint, line }))
    });
    Ok(Design { structures: structures.collect::<Result<_, _>>()?, script, hooks, place })
}

fn structure_of(
    Declaration { kind, name, fields, options, line }: Declaration,
) -> Result<Structure, InputError> {
    InputError::unless_within("The number of fields", fields.len(), 1..=MAX_FIELDS)?;
    let (kind, per) = match kind.as_str() {
        "registers" => (Kind::Registers, read::<RegisterOptions>(&options)?.per),
        "table" => {
            let TableOptions { rows, per, owner } = read(&options)?;
            InputError::unless_within("The number of rows", rows, 1..=MAX_ROWS)?;
            (Kind::Table { rows, is_hosts: owner == Some(Owner::Host) }, per)
        }
        _ => {
            let CacheOptions { entries, ways, replacement, block, addresses } = read(&options)?;
            InputError::unless_within("The number of entries", entries, 1..=MAX_CACHE_ENTRIES)?;
            let block = block.map_or(4096, |size| size.0);
            if !block.is_power_of_two() {
                return Err(InputError::new(
                    format!("A block cannot have {block} bytes."),
                    "Use a power of two.",
                ));
            }
            let (shape, is_virtual) = (
                CacheSpec { entries, ways, replacement }.shape()?,
                addresses != Some(Addresses::GuestPhysical),
            );
            (Kind::Cache { shape, block: PageSize::holding(block), is_virtual }, None)
        }
    };
    Ok(Structure { name: name.into(), fields, kind, is_per_process: per == Some(Per::Process), line })
}
