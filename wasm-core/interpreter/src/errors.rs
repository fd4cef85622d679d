//! Rhai's errors, in the words of Pagewalk's other messages.

use rhai::EvalAltResult;

use crate::protocol::{Hook, ScriptError};

/// `line` serves if the error has none of its own.
pub fn describe(error: &EvalAltResult, line: usize) -> ScriptError {
    use EvalAltResult::*;
    let line = error.position().line().unwrap_or(line);
    let (message, hint) = match error {
        ErrorInFunctionCall(_, _, inner, _) => return describe(inner, line),
        ErrorParsing(kind, _) => (kind.to_string(), "Look at this line, and at the end of the one before."),
        ErrorTerminated(..) => (
            "This takes too many steps".into(),
            "Look for a loop that does not end. Otherwise do less in one miss, or map less at once.",
        ),
        ErrorStackOverflow(_) => ("Functions call one another too deeply".into(), "Use a loop."),
        ErrorDataTooLarge(..) | ErrorTooManyVariables(_) => (
            "This takes more memory than a script may have".into(),
            "Keep lists short, and the design's state in a table or a cache.",
        ),
        ErrorVariableNotFound(name, _) => {
            (format!("Nothing is called {name}"), "Check its spelling, or declare it with let.")
        }
        ErrorFunctionNotFound(call, _) => (
            format!("There is no function {call}"),
            "Check its spelling and its arguments. Something that was not found is ().",
        ),
        ErrorPropertyNotFound(name, _) => (
            format!("There is no field \"{name}\""),
            "A range has start, end, offset and rights. A row has the fields that you declared.",
        ),
        ErrorDotExpr(..) => {
            ("This has no such field".into(), "A lookup that misses gives (), so compare with that first.")
        }
        ErrorAssignmentToConstant(..) | ErrorNonPureMethodCallOnConstant(..) => (
            "What the top level names cannot change".into(),
            "Keep the design's state in registers, a table or a cache.",
        ),
        ErrorRuntime(value, _) => (value.to_string(), "Mend this line."),
        other => {
            (other.to_string().split(" (line ").next().unwrap_or_default().to_owned(), "Mend this line.")
        }
    };
    ScriptError { message: format!("{message}."), hint: hint.into(), line }
}

pub fn unknown_hook(name: &str, line: usize) -> ScriptError {
    let nearest =
        Hook::ALL.map(|(_, known, _)| known).into_iter().min_by_key(|known| strsim::levenshtein(known, name));
    ScriptError {
        message: format!("The machine never calls {name}."),
        hint: format!("Did you mean {}?", nearest.unwrap_or_default()),
        line,
    }
}
