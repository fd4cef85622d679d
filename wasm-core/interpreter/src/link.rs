//! The way from a running script to the core.

use std::cell::{Cell, RefCell};

use rhai::{Dynamic, EvalAltResult};
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::protocol::{Call, Words};
use crate::structures::Declaration;

pub type Outcome<T = Dynamic> = Result<T, Box<EvalAltResult>>;

/// A call to the core takes about as long as this many steps.
const FUEL_PER_CALL: u32 = 20;

#[wasm_bindgen]
extern "C" {
    /// A function that answers a call, or returns nothing to stop the script.
    #[derive(Clone)]
    pub type Core;

    #[wasm_bindgen(method)]
    fn call(core: &Core, this: &JsValue, call: u8, words: &[u64]) -> Option<Vec<u64>>;
}

#[derive(Default)]
pub struct Link {
    /// None while the top level runs.
    core: RefCell<Option<Core>>,
    fuel: Cell<u32>,
    pub declarations: RefCell<Vec<Declaration>>,
}

impl Link {
    /// With 0, it keeps what it has.
    pub fn refuel(&self, fuel: u32) {
        if fuel > 0 {
            self.fuel.set(fuel);
        }
    }

    /// Returns whether there is any left.
    pub fn burn(&self, fuel: u32) -> bool {
        self.fuel.set(self.fuel.get().saturating_sub(fuel));
        self.fuel.get() > 0
    }

    /// A hook may run within another, when a walk that the script has asked for needs `on_host_miss`.
    pub fn with<T>(&self, core: Core, task: impl FnOnce() -> T) -> T {
        let outer = self.core.replace(Some(core));
        let result = task();
        self.core.replace(outer);
        result
    }

    pub fn is_in_hook(&self) -> bool {
        self.core.borrow().is_some()
    }

    /// If the core gives no answer, it knows why, and wants only the line.
    pub fn ask(&self, call: Call, words: &[u64]) -> Outcome<Words> {
        let core = self
            .core
            .borrow()
            .clone()
            .ok_or("There is no machine yet. Use this in a hook, such as on_miss")?;
        self.burn(FUEL_PER_CALL);
        let answer = core.call(&JsValue::UNDEFINED, call as u8, words);
        answer.ok_or_else(|| "The machine has stopped the script".into())
    }
}
