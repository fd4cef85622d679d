//! Runs a design's script with Rhai. It is a WebAssembly module of its own, which is loaded only for a script.
//!
//! A script reaches nothing but the functions of `library` and `structures`, which pass its calls on to the core.

mod errors;
mod library;
mod link;
#[path = "../../src/schemes/script/protocol.rs"]
mod protocol;
mod structures;
mod values;

use std::rc::Rc;

use rhai::packages::{self, Package};
use rhai::{AST, CallFnOptions, Dynamic, Engine, Module, Scope};
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

use self::errors::{describe, unknown_hook};
use self::link::{Core, Link};
use self::protocol::{Hook, ScriptError, Words};

const MAX_SOURCE_BYTES: usize = 1 << 16;
const TOP_LEVEL_FUEL: u32 = 100_000;

#[wasm_bindgen]
pub struct Script {
    engine: Engine,
    link: Rc<Link>,
    compiled: Result<(AST, Vec<(Hook, usize)>), ScriptError>,
}

#[wasm_bindgen]
impl Script {
    /// Compiles `source`, and runs its top level. An error is kept for `outline`.
    #[wasm_bindgen(constructor)]
    pub fn new(source: &str) -> Script {
        let link = Rc::new(Link::default());
        let mut engine = sandbox(&link);
        link.refuel(TOP_LEVEL_FUEL);
        // Code that is copied from a web page often has no-break spaces.
        let compiled = compile(&mut engine, &source.replace('\u{a0}', " "));
        Script { engine, link, compiled }
    }

    pub fn outline(&self) -> String {
        match &self.compiled {
            Ok((_, hooks)) => {
                json!({ "found": { "hooks": hooks, "declarations": *self.link.declarations.borrow() } })
            }
            Err(error) => json!({ "error": error }),
        }
        .to_string()
    }

    /// Throws a `ScriptError` as JSON.
    pub fn run(&self, hook: u8, arguments: &[u64], fuel: u32, core: Core) -> Result<Words, String> {
        let (ast, hooks) = self.compiled.as_ref().map_err(|error| json!(error).to_string())?;
        let (hook, name, _) = Hook::ALL[usize::from(hook)];
        let argument = match *arguments {
            [] => None,
            [address] => Some(Dynamic::from_int(address as i64)),
            _ => Some(values::range(arguments)),
        };
        self.link.refuel(fuel);
        let options = CallFnOptions::new().eval_ast(false);
        let result = self.link.with(core, || {
            self.engine.call_fn_with_options::<Dynamic>(
                options,
                &mut Scope::new(),
                ast,
                name,
                Vec::from_iter(argument),
            )
        });
        let line = || hooks.iter().find(|&&(own, _)| own == hook).map_or(1, |&(_, line)| line);
        let value = result.map_err(|error| json!(describe(&error, line())).to_string())?;
        Ok(value.try_cast().and_then(|range| values::range_words(&range).ok()).unwrap_or_default())
    }
}

/// Every value is small, so that no one step of a script takes long or much memory.
fn sandbox(link: &Rc<Link>) -> Engine {
    let mut engine = Engine::new_raw();
    packages::ArithmeticPackage::new().register_into_engine(&mut engine);
    packages::LogicPackage::new().register_into_engine(&mut engine);
    packages::BasicStringPackage::new().register_into_engine(&mut engine);
    packages::BasicIteratorPackage::new().register_into_engine(&mut engine);
    packages::BasicArrayPackage::new().register_into_engine(&mut engine);
    packages::BasicMapPackage::new().register_into_engine(&mut engine);
    engine
        .set_max_call_levels(16)
        .set_max_expr_depths(48, 48)
        .set_max_variables(256)
        .set_max_string_size(1000)
        .set_max_array_size(256)
        .set_max_map_size(256)
        .set_fail_on_invalid_map_property(true);
    // A curried function can hold itself, which no limit measures. And `try` would go on after a fault.
    for symbol in ["eval", "curry", "try", "print", "debug"] {
        engine.disable_symbol(symbol);
    }
    let fuelled = link.clone();
    engine.on_progress(move |_| (!fuelled.burn(1)).then_some(Dynamic::UNIT));
    library::register(&mut engine, link);
    structures::register(&mut engine, link);
    engine
}

fn compile(engine: &mut Engine, source: &str) -> Result<(AST, Vec<(Hook, usize)>), ScriptError> {
    let error =
        |message: &str, hint: &str| ScriptError { message: message.into(), hint: hint.into(), line: 1 };
    if source.len() > MAX_SOURCE_BYTES {
        return Err(error("The script is longer than 64 KiB, which is the limit.", "Shorten it."));
    }
    let mut scope = Scope::new();
    let ast = engine.compile(source).map_err(|error| describe(&error.into(), 1))?;
    engine.run_ast_with_scope(&mut scope, &ast).map_err(|error| describe(&error, 1))?;
    // What the top level has named is a constant, which every function can see.
    let mut constants = Module::new();
    for (name, _, value) in scope.iter() {
        constants.set_var(name, value.into_read_only());
    }
    engine.register_global_module(constants.into());

    let mut hooks = Vec::new();
    for function in ast.iter_functions().filter(|function| function.name.starts_with("on_")) {
        let line = line_of_function(source, function.name);
        let (hook, name, parameter) = Hook::ALL
            .into_iter()
            .find(|&(_, name, _)| name == function.name)
            .ok_or_else(|| unknown_hook(function.name, line))?;
        if function.params.len() != usize::from(!parameter.is_empty()) {
            return Err(ScriptError {
                line,
                ..error(
                    &format!("{name} has the wrong parameters."),
                    &format!("Write fn {name}({parameter})."),
                )
            });
        }
        hooks.push((hook, line));
    }
    if hooks.iter().all(|&(hook, _)| hook != Hook::Miss) {
        return Err(error(
            "The script does not say what happens on a TLB miss.",
            "Add fn on_miss(va) { walk(va) }.",
        ));
    }
    Ok((ast, hooks))
}

/// Rhai keeps no position for a function's name.
fn line_of_function(source: &str, name: &str) -> usize {
    let defines = |line: &str| {
        line.split(|letter: char| letter.is_whitespace() || letter == '(')
            .filter(|word| !word.is_empty())
            .take(2)
            .eq(["fn", name])
    };
    source.lines().position(defines).map_or(1, |index| index + 1)
}
