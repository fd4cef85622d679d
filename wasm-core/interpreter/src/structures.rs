//! `registers`, `table` and `cache`: how a script declares them, and their methods.

use std::rc::Rc;

use rhai::{Array, Dynamic, Engine, Map, NativeCallContext};
use serde::Serialize;
use serde_json::Value;

use crate::link::{Link, Outcome};
use crate::protocol::{Call, Words};
use crate::values::{map_of, number, words_of};

const MAX_STRUCTURES: usize = 6;
const RANGE_ENDS: [&str; 2] = ["start", "end"];

/// The core checks its options.
#[derive(Serialize)]
pub struct Declaration {
    kind: &'static str,
    name: String,
    fields: Rc<[String]>,
    options: Value,
    line: usize,
}

#[derive(Clone)]
struct Structure {
    link: Rc<Link>,
    number: u64,
    fields: Rc<[String]>,
}

#[derive(Clone)]
struct Registers(Structure);

#[derive(Clone)]
struct Table(Structure);

#[derive(Clone)]
struct Cache(Structure);

impl Structure {
    fn fields(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(String::as_str)
    }

    fn ask(&self, call: Call, keys: &[i64], row: &[u64]) -> Outcome<Words> {
        let words =
            [self.number].into_iter().chain(keys.iter().map(|&key| key as u64)).chain(row.iter().copied());
        self.link.ask(call, &words.collect::<Words>())
    }

    fn read(&self, call: Call, keys: &[i64]) -> Outcome {
        Ok(map_of(self.fields(), &self.ask(call, keys, &[])?))
    }

    fn write(&self, call: Call, keys: &[i64], row: &Map) -> Outcome<()> {
        self.ask(call, keys, &words_of(self.fields(), row)?).map(drop)
    }
}

pub fn register(engine: &mut Engine, link: &Rc<Link>) {
    declaration(engine, link, "registers", Registers);
    declaration(engine, link, "table", Table);
    declaration(engine, link, "cache", Cache);
    engine
        .register_fn("read", |Registers(own)| own.read(Call::ReadRegisters, &[]))
        .register_fn("write", |Registers(own), row: Map| own.write(Call::WriteRegisters, &[], &row))
        .register_fn("read", |Table(own), index: i64| own.read(Call::ReadRows, &[index]))
        .register_fn("read", |Table(own), indices: Array| -> Outcome<Array> {
            let words =
                own.ask(Call::ReadRows, &[], &indices.iter().map(number).collect::<Outcome<Words>>()?)?;
            Ok(words.chunks(own.fields.len()).map(|row| map_of(own.fields(), row)).collect())
        })
        .register_fn("write", |Table(own), index: i64, row: Map| own.write(Call::WriteRow, &[index], &row))
        .register_fn("lookup", |Cache(own), address: i64| -> Outcome {
            Ok(map_of(RANGE_ENDS.into_iter().chain(own.fields()), &own.ask(Call::LookUp, &[address], &[])?))
        })
        .register_fn("insert", |Cache(own), entry: Map| {
            own.ask(Call::Insert, &[], &words_of(RANGE_ENDS.into_iter().chain(own.fields()), &entry)?)
                .map(drop)
        })
        .register_fn("forget", |Cache(own), start: i64, end: i64| {
            own.ask(Call::Forget, &[start, end], &[]).map(drop)
        });
}

fn declaration<T: Clone + 'static>(
    engine: &mut Engine,
    link: &Rc<Link>,
    kind: &'static str,
    wrap: fn(Structure) -> T,
) {
    let link = link.clone();
    let declare = move |context: NativeCallContext, name: &str, fields: Array, options: Map| -> Outcome<T> {
        let mut declared = link.declarations.borrow_mut();
        if link.is_in_hook() {
            return Err(format!("Declare \"{name}\" at the top of the script, outside any function").into());
        }
        if declared.len() == MAX_STRUCTURES {
            return Err(format!("A design has at most {MAX_STRUCTURES} structures").into());
        }
        let fields: Rc<[String]> = fields.iter().map(Dynamic::to_string).collect();
        let taken: &[&str] = if kind == "cache" { &RANGE_ENDS } else { &[] };
        let is_repeated =
            |index: &usize| fields[..*index].contains(&fields[*index]) || taken.contains(&&*fields[*index]);
        if let Some(index) = (0..fields.len()).find(is_repeated) {
            return Err(format!("\"{name}\" has a field \"{}\" already", fields[index]).into());
        }
        let option = |(key, value): (_, Dynamic)| {
            (format!("{key}"), value.as_int().map_or_else(|_| value.to_string().into(), Value::from))
        };
        let (options, line) = (
            Value::Object(options.into_iter().map(option).collect()),
            context.call_position().line().unwrap_or(1),
        );
        declared.push(Declaration { kind, name: name.to_owned(), fields: fields.clone(), options, line });
        Ok(wrap(Structure { link: link.clone(), number: declared.len() as u64 - 1, fields }))
    };
    engine.register_type_with_name::<T>(kind).register_fn(kind, declare.clone());
    engine.register_fn(kind, move |context: NativeCallContext, name: &str, fields: Array| {
        declare(context, name, fields, Map::new())
    });
}
