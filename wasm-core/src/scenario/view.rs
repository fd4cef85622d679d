//! Which of Walk's views is shown, and what is open in it.
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Address, Size};
use crate::events::Layer;
use crate::input_error::InputError;
use crate::paging::{PageSize, Space};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum ViewName {
    #[default]
    Path,
    Tables,
    Memory,
    Cores,
}

/// A tree of tables: "host", or with a process "guest:child".
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct TreeName {
    pub layer: Layer,
    pub process: Option<String>,
}

impl TryFrom<String> for TreeName {
    type Error = InputError;

    fn try_from(text: String) -> Result<TreeName, InputError> {
        let (layer, process) =
            text.split_once(':').map_or((&*text, None), |(layer, name)| (layer, Some(name.trim())));
        Ok(TreeName {
            layer: super::reader::read(&layer.trim().into())?,
            process: process.map(str::to_owned),
        })
    }
}

/// An address in any space: "heap+0x1000", "0x7f00" or "gPA:0x5000".
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Location {
    pub space: Space,
    pub address: Address,
}

impl TryFrom<String> for Location {
    type Error = InputError;

    fn try_from(text: String) -> Result<Location, InputError> {
        let spaces = [
            ("va", Space::GuestVirtual),
            ("gva", Space::GuestVirtual),
            ("gpa", Space::GuestPhysical),
            ("mpa", Space::MiddlePhysical),
            ("hva", Space::HostVirtual),
            ("hpa", Space::HostPhysical),
            ("pa", Space::HostPhysical),
        ];
        let named = text.trim().split_once([':', ' ']).and_then(|(word, rest)| {
            spaces
                .into_iter()
                .find(|(name, _)| word.eq_ignore_ascii_case(name))
                .map(|(_, space)| (space, rest))
        });
        let (space, address) = named.unwrap_or((Space::GuestVirtual, &text));
        Ok(Location { space, address: Value::from(address).try_into()? })
    }
}

/// A picture that Memory offers in place of its map, on a machine that has something to show in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Frames,
    Vms,
    Rounds,
}

/// What one row of the Memory view stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Zoom {
    Bytes,
    #[default]
    Pages,
    Blocks(PageSize),
    Regions,
    Topic(Topic),
}

impl TryFrom<String> for Zoom {
    type Error = InputError;

    fn try_from(text: String) -> Result<Zoom, InputError> {
        match text.trim().to_lowercase().as_str() {
            "bytes" => Ok(Zoom::Bytes),
            "pages" => Ok(Zoom::Pages),
            "regions" => Ok(Zoom::Regions),
            "frames" => Ok(Zoom::Topic(Topic::Frames)),
            "vms" => Ok(Zoom::Topic(Topic::Vms)),
            "rounds" => Ok(Zoom::Topic(Topic::Rounds)),
            _ => match Size::try_from(Value::from(text)) {
                Ok(Size(bytes)) if bytes.is_power_of_two() => Ok(Zoom::Blocks(PageSize::holding(bytes))),
                _ => Err(InputError::new(
                    "This is no zoom.",
                    "Use \"bytes\", \"pages\", \"regions\", \"frames\", \"vms\", \"rounds\", or a power of two such as \"2MiB\".",
                )),
            },
        }
    }
}

impl std::fmt::Display for Zoom {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Zoom::Bytes => f.write_str("bytes"),
            Zoom::Pages => f.write_str("pages"),
            Zoom::Blocks(size) => size.fmt(f),
            Zoom::Regions => f.write_str("regions"),
            Zoom::Topic(Topic::Frames) => f.write_str("frames"),
            Zoom::Topic(Topic::Vms) => f.write_str("vms"),
            Zoom::Topic(Topic::Rounds) => f.write_str("rounds"),
        }
    }
}

/// A question for a picture of the present step.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ViewRequest {
    pub view: ViewName,
    pub trees: Vec<TreeName>,
    /// The latest last.
    pub open: Vec<Location>,
    /// Without it, Memory shows what the step is about.
    pub zoom: Option<Zoom>,
    /// How many rows of text the picture has room for.
    pub rows: u8,
}
