//! The keys that make memory short.

use serde::Deserialize;
use serde_json::Value;

use super::caches::Off;
use super::spelling::whole_number;
use crate::events::Policy;
use crate::input_error::InputError;

const MAX_FRAMES: u64 = 1 << 20;

/// A number of frames, or unlimited.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
pub struct FrameCount(Option<u64>);

impl TryFrom<Value> for FrameCount {
    type Error = InputError;

    fn try_from(value: Value) -> Result<FrameCount, InputError> {
        let says_unlimited = value.as_str().is_some_and(|word| word.trim().eq_ignore_ascii_case("unlimited"));
        if says_unlimited || Off::try_from(value.clone()).is_ok() {
            return Ok(FrameCount(None));
        }
        let frames = whole_number(&value).map_err(|error| InputError {
            hint: "Write a number of frames, or \"unlimited\".".into(),
            ..error
        })?;
        InputError::unless_within("The number of frames", frames, 1..=MAX_FRAMES)
            .map(|()| FrameCount(Some(frames)))
    }
}

/// How many frames of data there are, and who loses one when they run out.
#[derive(Clone, Copy, Debug)]
pub struct FrameLimit {
    pub frames: u64,
    pub policy: Policy,
}

impl FrameLimit {
    pub(super) fn new(frames: Option<FrameCount>, policy: Option<Policy>) -> Option<FrameLimit> {
        Some(FrameLimit { frames: frames?.0?, policy: policy.unwrap_or_default() })
    }
}
