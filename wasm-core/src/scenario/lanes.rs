//! The `schemes` list. A lane is one scheme with its options, on one machine.

use std::rc::Rc;

use serde_json::Value;

use super::document::Document;
use super::machine_config::{Implied, MachineConfig, merge};
use super::reader::{Pairs, describe, read, read_key, recognize};
use super::scripts::{SCRIPT_KEYS, design_of};
use super::{Scenario, Setup, TraceStore};
use crate::events::Counters;
use crate::input_error::{InputError, Segment};
use crate::paging::{Format, Level};
use crate::schemes::{Choice, Options, SCHEMES, SchemeInfo, Setting, derive_thresholds};
use crate::system::Hosting;

const MAX_LANES: usize = 256;
const LANE_KEYS: [&str; 3] = ["scheme", "label", "machine"];

/// One item of `schemes`: a scheme with its options, on its machine.
#[derive(Clone, Debug)]
pub struct Lane {
    pub label: String,
    pub scheme: &'static SchemeInfo,
    pub options: Options,
    pub machine: MachineConfig,
    pub expect: Vec<(String, u64)>,
    /// Where the file describes it, for messages.
    pub path: Vec<Segment>,
}

/// A lane's label, its scheme, and the `machine` key as it applies to it, with what its preset supplies.
#[derive(serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LaneOutline(String, &'static str, Value);

pub fn compile(
    document: &Document,
    setup: &Setup,
    implied: &Implied,
    store: &TraceStore,
) -> Result<Vec<Lane>, InputError> {
    let defaults = match setup {
        Setup::Processes(_) => ["native", "nested", "shadow"].as_slice(),
        Setup::Dump(dump) if dump.registers.host_root.is_some() => &["nested"],
        Setup::Dump(_) => &["native"],
    };
    let items =
        document.schemes.clone().unwrap_or_else(|| defaults.iter().map(|&name| name.into()).collect());
    InputError::unless_within("The number of schemes", items.len(), 1..=MAX_LANES)
        .map_err(|error| error.at("schemes"))?;

    let mut lanes: Vec<Lane> = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let lane = Lane::new(item, &document.machine, implied, vec!["schemes".into(), index.into()], store)?;
        if lanes.iter().any(|other| other.label == lane.label) {
            let message = format!("Two schemes have the label \"{}\".", lane.label);
            return Err(
                InputError::new(message, "Give one of them a \"label\" of its own.").under(&lane.path)
            );
        }
        lanes.push(lane);
    }
    for (label, counters) in &document.expect.0 {
        expect(&mut lanes, label, counters).map_err(|error| error.at(label.as_str()).at("expect"))?;
    }
    Ok(lanes)
}

pub fn select(scenario: &Scenario, name: &str, store: &TraceStore) -> Result<Vec<Lane>, InputError> {
    if let Some(index) = find_label(&scenario.lanes, name) {
        return Ok(vec![scenario.lanes[index].clone()]);
    }
    let labels = scenario.lanes.iter().map(|lane| lane.label.as_str());
    let others =
        SCHEMES.iter().map(|scheme| scheme.name).filter(|name| find_label(&scenario.lanes, name).is_none());
    let name = recognize("scheme", name, labels.chain(others))?;
    let lanes: Vec<Lane> = scenario.lanes.iter().filter(|lane| lane.scheme.name == name).cloned().collect();
    if lanes.is_empty() {
        Ok(vec![Lane::new(
            &name.into(),
            &scenario.document["machine"],
            &scenario.implied,
            Vec::new(),
            store,
        )?])
    } else {
        Ok(lanes)
    }
}

fn find_label(lanes: &[Lane], label: &str) -> Option<usize> {
    let exact = lanes.iter().position(|lane| lane.label == label);
    exact.or_else(|| lanes.iter().position(|lane| lane.label.eq_ignore_ascii_case(label)))
}

fn expect(lanes: &mut [Lane], label: &str, Pairs(counters): &Pairs<u64>) -> Result<(), InputError> {
    let labels = lanes.iter().map(|lane| lane.label.as_str());
    let index = find_label(lanes, label).ok_or_else(|| InputError::unknown("label", label, labels))?;
    let names = Counters::default().named().map(|(name, _)| name);
    if let Some((name, _)) = counters.iter().find(|(name, _)| !names.contains(&name.as_str())) {
        return Err(InputError::unknown("counter", name, names).at(name.as_str()));
    }
    lanes[index].expect.extend(counters.clone());
    Ok(())
}

impl Lane {
    fn new(
        item: &Value,
        shared_machine: &Value,
        implied: &Implied,
        path: Vec<Segment>,
        store: &TraceStore,
    ) -> Result<Lane, InputError> {
        let (scheme, label, mut options) = scheme_of(item).map_err(|error| error.under(&path))?;
        if scheme.is_scripted() {
            options.design =
                Some(Rc::new(design_of(item, &path, store).map_err(|error| error.under(&path))?));
        }
        let own_machine = &item["machine"];
        let mut merged = shared_machine.clone();
        if !own_machine.is_null() {
            merge(&mut merged, own_machine);
        }
        let machine = MachineConfig::new(&merged, (scheme.hosting)(&options), implied).map_err(|error| {
            let error_is_own = !own_machine.is_null()
                && depth_in(own_machine, &error.path) >= depth_in(shared_machine, &error.path);
            error.at("machine").under(if error_is_own { &path } else { &[] })
        })?;
        let levels = |format: &Format, leaf: Level| u64::from(format.root_level().0 - leaf.0 + 1);
        let host_references =
            (levels(&machine.guest, machine.guest_leaf) + 1) * levels(&machine.host, machine.host_leaf);
        derive_thresholds(&mut options, &machine.costs, host_references);
        Ok(Lane { label, scheme, options, machine, expect: Vec::new(), path })
    }

    pub fn outline(&self) -> LaneOutline {
        LaneOutline(self.label.clone(), self.scheme.name, self.machine.described.clone())
    }

    pub fn hosting(&self) -> Hosting {
        (self.scheme.hosting)(&self.options)
    }

    pub fn is_virtualized(&self) -> bool {
        self.hosting().depth > 0
    }
}

/// How many steps of `path` exist in `value`.
fn depth_in(mut value: &Value, path: &[Segment]) -> usize {
    let exists = |segment: &&Segment| {
        value = match segment {
            Segment::Key(key) => &value[key],
            Segment::Index(index) => &value[index],
            Segment::ScriptLine(..) => value,
        };
        !value.is_null()
    };
    path.iter().take_while(exists).count()
}

fn scheme_of(item: &Value) -> Result<(&'static SchemeInfo, String, Options), InputError> {
    let named = |name: &str| -> Result<&'static SchemeInfo, InputError> {
        let name = recognize("scheme", name, SCHEMES.iter().map(|scheme| scheme.name))?;
        Ok(SCHEMES.iter().find(|scheme| scheme.name == name).expect("the name is one of theirs"))
    };
    let Some(fields) = item.as_object() else {
        let scheme = named(&read::<String>(item)?)?;
        return Ok((scheme, scheme.name.to_owned(), Options::default()));
    };
    let name: String =
        read_key(item, "scheme")?.ok_or_else(|| <InputError as serde::de::Error>::missing_field("scheme"))?;
    let scheme = named(&name).map_err(|error| error.at("scheme"))?;
    let mut options = Options::default();
    let other_keys = || LANE_KEYS.into_iter().chain(SCRIPT_KEYS.into_iter().filter(|_| scheme.is_scripted()));
    for (key, value) in fields.iter().filter(|(key, _)| other_keys().all(|other| other != *key)) {
        let known = scheme.settings.iter().map(|setting| setting.key).chain(other_keys());
        let setting = scheme.settings.iter().find(|setting| setting.key == key);
        let setting =
            setting.ok_or_else(|| InputError::unknown(&format!("{} option", scheme.name), key, known));
        let choice = setting.and_then(|setting| Ok((setting.key, choose(setting, value)?)));
        options.choices.push(choice.map_err(|error| error.at(key.as_str()))?);
    }
    Ok((scheme, read_key(item, "label")?.unwrap_or_else(|| scheme.name.to_owned()), options))
}

fn choose(setting: &Setting, value: &Value) -> Result<Choice, InputError> {
    let text = value.as_str().unwrap_or_default().trim();
    let word =
        setting.words.iter().find(|word| word.eq_ignore_ascii_case(text)).map(|word| Choice::Word(word));
    let fits = |number: &f64| {
        setting.range.is_some_and(|(low, high)| (low..=high).contains(number))
            && (!setting.whole || number.fract() == 0.0)
    };
    let number =
        value.as_f64().or_else(|| text.replace('_', "").parse().ok()).filter(fits).map(Choice::Number);
    word.or(number).ok_or_else(|| {
        let kind = if setting.whole { "a whole number" } else { "a number" };
        let range = setting.range.map(|(low, high)| format!("{kind} from {} to {}", low as u64, high as u64));
        let choices: Vec<String> =
            setting.words.iter().map(|word| format!("\"{word}\"")).chain(range).collect();
        InputError::new(
            format!("{} cannot be {}.", setting.key, describe(value)),
            format!("Use {}.", choices.join(" or ")),
        )
    })
}
