//! A serde deserializer over JSON values whose errors have a path and a hint, and which reads names
//! in any letter case and numbers in any spelling.

use std::fmt::Display;

use serde::Deserialize;
use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Error, Visitor};
use serde_json::Value;

use super::spelling::{real_number, truth, whole_number};
use crate::input_error::{InputError, excerpt};

/// The keys that every operation may have, whichever it is.
const OPERATION_KEYS: [&str; 3] = ["op", "say", "core"];

pub fn read<T: DeserializeOwned>(value: &Value) -> Result<T, InputError> {
    T::deserialize(Reader { value, skipped: &[] })
}

/// Reads the value under `key`, if there is one.
pub fn read_key<T: DeserializeOwned>(object: &Value, key: &str) -> Result<Option<T>, InputError> {
    read(&object[key]).map_err(|error| error.at(key))
}

/// The one of `names` that `name` spells, in any letter case.
pub fn recognize<'a>(
    thing: &str,
    name: &str,
    names: impl IntoIterator<Item = &'a str> + Clone,
) -> Result<&'a str, InputError> {
    let found = names.clone().into_iter().find(|known| known.eq_ignore_ascii_case(name.trim()));
    found.ok_or_else(|| InputError::unknown(thing, name, names))
}

pub fn describe(value: &Value) -> String {
    match value {
        Value::Array(_) => "a list".to_owned(),
        Value::Object(_) => "an object".to_owned(),
        Value::String(text) => format!("\"{}\"", excerpt(text)),
        scalar => scalar.to_string(),
    }
}

impl Error for InputError {
    /// The hint follows the last newline, as `InputError` prints itself.
    fn custom<T: Display>(text: T) -> InputError {
        let text = text.to_string();
        let (message, hint) =
            text.rsplit_once('\n').unwrap_or((&text, "The scenario format lists what fits here."));
        InputError::new(message, hint)
    }

    // The reader checks types itself. serde's own wording would add float printing to the download.
    fn invalid_type(_: de::Unexpected, _: &dyn de::Expected) -> InputError {
        InputError::custom("This value does not fit here.")
    }

    fn invalid_value(found: de::Unexpected, wanted: &dyn de::Expected) -> InputError {
        InputError::invalid_type(found, wanted)
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> InputError {
        InputError::unknown("key", key, known.iter().copied()).at(key)
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> InputError {
        InputError::unknown("name", name, known.iter().copied())
    }

    fn missing_field(key: &'static str) -> InputError {
        InputError::new(format!("\"{key}\" is missing."), format!("Add \"{key}\" to this object."))
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    value: &'a Value,
    skipped: &'static [&'static str],
}

impl<'a> Reader<'a> {
    fn mismatch(self, wanted: &str, hint: &str) -> InputError {
        InputError::new(format!("Expected {wanted}, but found {}.", describe(self.value)), hint)
    }

    /// An operation names its variant under "op", `Either` goes by shape, and any other enum is a word.
    fn variant(self, name: &str, variants: &'static [&'static str]) -> Result<Variant<'a>, InputError> {
        let names = variants.iter().copied();
        let (name, skipped) = match (name, self.value) {
            ("Either", Value::Array(_) | Value::Object(_)) => ("Long", self.skipped),
            ("Either", _) => ("Short", self.skipped),
            ("Op", Value::Object(_)) => {
                let op: String =
                    read_key(self.value, "op")?.ok_or_else(|| InputError::missing_field("op"))?;
                (
                    recognize("operation", &op, names).map_err(|error| error.at("op"))?,
                    OPERATION_KEYS.as_slice(),
                )
            }
            ("Op", _) => {
                return Err(
                    self.mismatch("an operation", "Write it as { \"op\": \"read\", \"address\": … }.")
                );
            }
            (_, Value::String(word)) => (recognize(&name.to_ascii_lowercase(), word, names)?, self.skipped),
            _ => return Err(self.mismatch("a name", &format!("Use one of: {}.", variants.join(", ")))),
        };
        Ok(Variant { name, fields: Reader { skipped, ..self } })
    }

    fn integer(self, largest: u64) -> Result<u64, InputError> {
        let number = whole_number(self.value)?;
        InputError::unless_within("This number", number, 0..=largest)?;
        Ok(number)
    }
}

macro_rules! read_integers {
    ($($method:ident $type:ty),*) => {$(
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, InputError> {
            visitor.visit_u64(self.integer(<$type>::MAX.into())?)
        }
    )*};
}

impl<'a> Deserializer<'a> for Reader<'a> {
    type Error = InputError;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, InputError> {
        match self.value {
            Value::Null => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::String(text) => visitor.visit_str(text),
            Value::Number(number) => match number.as_u64() {
                Some(number) => visitor.visit_u64(number),
                None => visitor.visit_f64(number.as_f64().unwrap_or_default()),
            },
            Value::Array(_) => self.deserialize_seq(visitor),
            Value::Object(_) => self.deserialize_map(visitor),
        }
    }

    read_integers!(deserialize_u8 u8, deserialize_u16 u16, deserialize_u32 u32, deserialize_u64 u64);

    fn deserialize_bool<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, InputError> {
        let bit = || whole_number(self.value).ok().filter(|&bit| bit < 2).map(|bit| bit == 1);
        let wrong = || self.mismatch("true or false", "Write true or false.");
        visitor.visit_bool(truth(self.value).or_else(bit).ok_or_else(wrong)?)
    }

    fn deserialize_f64<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, InputError> {
        visitor.visit_f64(real_number(self.value)?)
    }

    fn deserialize_string<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, InputError> {
        let hint = match self.value {
            Value::Array(_) | Value::Object(_) => "Write one piece of text in quotes, without brackets.",
            _ => "Put it in quotes.",
        };
        visitor.visit_str(self.value.as_str().ok_or_else(|| self.mismatch("text", hint))?)
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, InputError> {
        let hint = match self.value.as_str() {
            Some(text) if text.contains([',', '[']) => {
                "Write it as [\"a\", \"b\"] or [1, 2], with no quotes around the whole."
            }
            _ => "Put it in square brackets, even if it has one item.",
        };
        let items = self.value.as_array().ok_or_else(|| self.mismatch("a list", hint))?;
        visitor.visit_seq(Items(items.iter().enumerate()))
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, InputError> {
        let map = self
            .value
            .as_object()
            .ok_or_else(|| self.mismatch("an object", "Write it as { \"key\": value }."))?;
        visitor.visit_map(Entries { entries: map.iter(), skipped: self.skipped, pending: None })
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, InputError> {
        self.deserialize_map(visitor)
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, InputError> {
        if self.value.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, _: &str, visitor: V) -> Result<V::Value, InputError> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        name: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, InputError> {
        visitor.visit_enum(self.variant(name, variants)?)
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>>
        i8 i16 i32 i64 f32 char str bytes byte_buf unit unit_struct tuple tuple_struct identifier ignored_any
    }
}

struct Items<'a>(std::iter::Enumerate<std::slice::Iter<'a, Value>>);

impl<'a> de::SeqAccess<'a> for Items<'a> {
    type Error = InputError;

    fn next_element_seed<T: DeserializeSeed<'a>>(&mut self, seed: T) -> Result<Option<T::Value>, InputError> {
        let item = |(index, value)| {
            seed.deserialize(Reader { value, skipped: &[] }).map_err(|error| error.at(index))
        };
        self.0.next().map(item).transpose()
    }
}

struct Entries<'a> {
    entries: serde_json::map::Iter<'a>,
    skipped: &'static [&'static str],
    pending: Option<(&'a String, &'a Value)>,
}

impl<'a> de::MapAccess<'a> for Entries<'a> {
    type Error = InputError;

    fn next_key_seed<K: DeserializeSeed<'a>>(&mut self, seed: K) -> Result<Option<K::Value>, InputError> {
        self.pending = self.entries.find(|(key, _)| !self.skipped.contains(&key.as_str()));
        self.pending.map(|(key, _)| seed.deserialize(StrDeserializer::new(key))).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'a>>(&mut self, seed: V) -> Result<V::Value, InputError> {
        let (key, value) = self.pending.expect("serde asks for a key before its value");
        seed.deserialize(Reader { value, skipped: &[] }).map_err(|error| error.at(key.as_str()))
    }
}

struct Variant<'a> {
    name: &'static str,
    fields: Reader<'a>,
}

impl<'a> de::EnumAccess<'a> for Variant<'a> {
    type Error = InputError;
    type Variant = Reader<'a>;

    fn variant_seed<V: DeserializeSeed<'a>>(self, seed: V) -> Result<(V::Value, Reader<'a>), InputError> {
        Ok((seed.deserialize(StrDeserializer::<InputError>::new(self.name))?, self.fields))
    }
}

impl<'a> de::VariantAccess<'a> for Reader<'a> {
    type Error = InputError;

    fn unit_variant(self) -> Result<(), InputError> {
        let extra = self
            .value
            .as_object()
            .and_then(|map| map.keys().find(|key| !self.skipped.contains(&key.as_str())));
        extra.map_or(Ok(()), |key| Err(InputError::unknown_field(key, &[])))
    }

    fn newtype_variant_seed<T: DeserializeSeed<'a>>(self, seed: T) -> Result<T::Value, InputError> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'a>>(self, _: usize, visitor: V) -> Result<V::Value, InputError> {
        self.deserialize_seq(visitor)
    }

    fn struct_variant<V: Visitor<'a>>(
        self,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, InputError> {
        self.deserialize_map(visitor)
    }
}

/// A short form (a word, number or boolean) or a long one (a list or object). Unlike an untagged
/// enum, it keeps the error of the form that was meant.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(untagged, inline, description = ""))]
pub enum Either<S, L> {
    Short(S),
    Long(L),
}

/// An object's keys and values, with less code to download than a map of each type would need.
#[derive(Clone, Debug)]
pub struct Pairs<T>(pub Vec<(String, T)>);

impl<T> Default for Pairs<T> {
    fn default() -> Self {
        Pairs(Vec::new())
    }
}

impl<'a, T: Deserialize<'a>> Deserialize<'a> for Pairs<T> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Pairs::default())
    }
}

impl<'a, T: Deserialize<'a>> Visitor<'a> for Pairs<T> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: de::MapAccess<'a>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some(pair) = entries.next_entry()? {
            self.0.push(pair);
        }
        Ok(self)
    }
}
