use serde::Deserialize;
use serde_json::Value;

use super::reader::{describe, recognize};
use super::spelling::{Number, truth};
use crate::events::{Fault, Outcome};
use crate::input_error::InputError;
use crate::paging::Hex;

/// What `pagewalk check` compares, under every scheme.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AccessExpectation {
    physical: Option<Number>,
    value: Option<Number>,
    fault: Option<ExpectedFault>,
    error_code: Option<Number>,
    guest_physical: Option<Number>,
    exit_info: Option<Number>,
}

/// A fault's name, or whether there is any.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Value")]
pub enum ExpectedFault {
    Any(bool),
    Named(String),
}

impl TryFrom<Value> for ExpectedFault {
    type Error = InputError;

    fn try_from(value: Value) -> Result<ExpectedFault, InputError> {
        if let Some(any) = truth(&value) {
            return Ok(ExpectedFault::Any(any));
        }
        match &value {
            Value::String(name) => {
                recognize("fault", name, Fault::NAMES).map(|name| ExpectedFault::Named(name.to_owned()))
            }
            _ => Err(InputError::new(
                format!("Expected a fault, but found {}.", describe(&value)),
                "Use its name, such as \"page-fault\".",
            )),
        }
    }
}

impl AccessExpectation {
    /// Each key that `outcome` does not meet, with what was expected and what came.
    pub fn unmet(&self, outcome: Outcome) -> Vec<(&'static str, String, String)> {
        let actual = serde_json::to_value(outcome).expect("an outcome is plain data");
        let fault = actual["fault"].as_str();
        let found = |key: &str| actual[key].as_str().or(fault).unwrap_or("no fault").to_owned();
        let numbers = [
            ("physical", self.physical),
            ("value", self.value),
            ("errorCode", self.error_code),
            ("guestPhysical", self.guest_physical),
            ("exitInfo", self.exit_info),
        ];
        let expected_fault = match &self.fault {
            Some(ExpectedFault::Named(name)) => Some(name.as_str()),
            Some(ExpectedFault::Any(true)) => fault.is_none().then_some("a fault"),
            Some(ExpectedFault::Any(false)) => Some("no fault"),
            None => None,
        };
        let expected =
            numbers.into_iter().filter_map(|(key, number)| Some((key, Hex(number?.0).to_string())));
        let expected = expected.chain(expected_fault.map(|name| ("fault", name.to_owned())));
        expected
            .map(|(key, expected)| (key, expected, found(key)))
            .filter(|(_, expected, found)| expected != found)
            .collect()
    }
}
