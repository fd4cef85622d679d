//! Makes the TypeScript types and the JSON Schema from the Rust types, and fails if the committed
//! copies are stale. `npm run generate` rewrites them.

use std::any::TypeId;
use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};

use expect_test::expect_file;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value, json};
use ts_rs::{Config, TS, TypeVisitor};

use crate::events::{Costs, Counters, Fault, StepFacts};
use crate::scenario::{
    Address, Document, ExpectedFault, FoundRoot, Fragmentation, FrameCount, ImageFacts, Interval, MAX_CORES,
    MachineSpec, Number, Off, Pattern, Permissions, Size, SyntaxNode,
};
use crate::schemes::{AnyStep, Listing, SCHEMES, SchemeInfo, Setting};
use crate::timeline::{EntryDetail, Overview, Progress, Reading, Report, Snapshot, StepKind};
use crate::views::{FrameReport, Mapping, View};

struct Declarations {
    config: Config,
    seen: HashSet<TypeId>,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() && self.seen.insert(TypeId::of::<T>()) {
            let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            self.by_name.insert(T::ident(&self.config), declaration);
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn typescript_types_are_fresh() {
    let mut all = Declarations {
        config: Config::new().with_large_int("number"),
        seen: HashSet::new(),
        by_name: BTreeMap::new(),
    };
    <(AnyStep, FoundRoot, FrameReport, ImageFacts, Mapping, StepFacts, SyntaxNode, View)>::visit_generics(
        &mut all,
    );
    <(EntryDetail, Listing, Overview, Pattern, Progress, Reading, Report, SchemeInfo, Snapshot, StepKind)>::visit_generics(
        &mut all,
    );
    let declarations: Vec<String> = all.by_name.into_values().collect();
    let text = format!("// Made from the Rust types by `npm run generate`.\n\n{}", declarations.join("\n"));
    expect_file!["../../lib/engine/generated.ts"].assert_eq(&text.replace(" \n", "\n"));
}

#[test]
fn json_schema_is_fresh() {
    let mut schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<Document>().to_value();
    for operation in schema["definitions"]["Op"]["oneOf"].as_array_mut().expect("operations are alternatives")
    {
        operation["properties"]["say"] = json!({ "description": "A caption.", "type": "string" });
        operation["properties"]["core"] = json!({ "description": "The core that performs it. The default is 0.", "type": "integer", "minimum": 0, "maximum": MAX_CORES - 1 });
        operation["additionalProperties"] = false.into();
    }
    // VS Code reads these two, and otherwise underlines every comment.
    schema["allowComments"] = true.into();
    schema["allowTrailingCommas"] = true.into();
    let text = serde_json::to_string_pretty(&schema).expect("a schema is JSON") + "\n";
    expect_file!["../../public/scenario.schema.json"].assert_eq(&text);
}

macro_rules! spelled_as {
    ($($name:ident { $($schema:tt)* }),* $(,)?) => {$(
        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({ $($schema)* })
            }
        }
    )*};
}

spelled_as! {
    Number { "description": "4096 or \"0x1000\". Above 2^53 it needs the quotes.", "type": ["integer", "string"] },
    Size { "description": "Bytes: 4096, \"4K\" or \"4KiB\". Every unit is binary.", "type": ["integer", "string"] },
    Address { "description": "\"0x…\", a decimal, or \"region+offset\".", "type": ["integer", "string"] },
    Permissions { "description": "Letters from \"rwx\", or \"none\".", "type": "string" },
    Interval { "anyOf": [{ "type": "integer", "minimum": 1 }, { "enum": [false, "off", "none"] }] },
    FrameCount { "anyOf": [{ "type": "integer", "minimum": 1 }, { "enum": [false, "off", "none", "unlimited"] }] },
    Fragmentation { "description": "A size, or \"none\".", "anyOf": [{ "type": ["integer", "string"] }, { "const": false }] },
    Off { "enum": [false, "off", "none"] },
    ExpectedFault { "anyOf": [{ "type": "boolean" }, { "enum": Fault::NAMES }] },
}

pub fn lanes_schema(generator: &mut SchemaGenerator) -> Schema {
    let machine = generator.subschema_for::<MachineSpec>();
    let with_options = SCHEMES.iter().map(|scheme| {
        let mut properties = json!({ "scheme": { "const": scheme.name }, "label": { "type": "string" }, "machine": machine });
        scheme.settings.iter().for_each(|setting| properties[setting.key] = setting_schema(setting));
        if scheme.is_scripted() {
            properties["source"] = json!({ "description": "The script: one text, or a list of its lines.", "type": ["string", "array"], "items": { "type": "string" } });
            properties["file"] = json!({ "description": "In place of source: a file beside the scenario.", "type": "string" });
        }
        json!({ "description": scheme.summary, "type": "object", "properties": properties, "required": ["scheme"], "additionalProperties": false })
    });
    let names = json!({ "enum": SCHEMES.iter().map(|scheme| scheme.name).collect::<Vec<_>>() });
    let items: Vec<Value> = [names].into_iter().chain(with_options).collect();
    json_schema!({ "type": "array", "minItems": 1, "items": { "anyOf": items } })
}

fn setting_schema(setting: &Setting) -> Value {
    let words = (!setting.words.is_empty()).then(|| json!({ "enum": setting.words }));
    let kind = if setting.whole { "integer" } else { "number" };
    let numbers = setting.range.map(|(low, high)| json!({ "type": kind, "minimum": low, "maximum": high }));
    json!({ "description": setting.help, "default": setting.default, "anyOf": words.into_iter().chain(numbers).collect::<Vec<_>>() })
}

pub fn expect_schema(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "type": "object", "additionalProperties": counts(Counters::default().named().map(|(name, _)| name)) })
}

pub fn costs_schema(_: &mut SchemaGenerator) -> Schema {
    counts(Costs::default().0.map(|price| price.key))
}

fn counts(keys: impl IntoIterator<Item = &'static str>) -> Schema {
    let properties: Map<String, Value> =
        keys.into_iter().map(|key| (key.to_owned(), json!({ "type": "integer", "minimum": 0 }))).collect();
    json_schema!({ "type": "object", "properties": properties, "additionalProperties": false })
}
