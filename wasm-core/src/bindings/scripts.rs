//! A script, compiled by the interpreter. That is a module of its own, so that only those who use one load it.

use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::schemes::script::{Answerer, CompiledScript, Hook, ScriptError, Words};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "{ outline(): string }")]
    pub type Script;

    #[wasm_bindgen(method, js_name = outline)]
    fn outline_json(script: &Script) -> String;

    #[wasm_bindgen(method, catch, js_name = run)]
    fn run_hook(
        script: &Script,
        hook: u8,
        arguments: &[u64],
        fuel: u32,
        answer: &mut dyn FnMut(u8, Vec<u64>) -> Option<Vec<u64>>,
    ) -> Result<Vec<u64>, JsValue>;
}

impl CompiledScript for Script {
    fn outline(&self) -> String {
        self.outline_json()
    }

    fn run(&self, hook: Hook, arguments: &[u64], fuel: u32, answer: Answerer) -> Result<Words, ScriptError> {
        self.run_hook(hook as u8, arguments, fuel, &mut |call, words| answer(call, &words)).map_err(
            |thrown| {
                let described = thrown.as_string().and_then(|json| serde_json::from_str(&json).ok());
                described.unwrap_or_else(|| ScriptError {
                    message: "The interpreter ran out of room.".into(),
                    hint: "Simplify the script, and reload the page.".into(),
                    line: 1,
                })
            },
        )
    }
}
