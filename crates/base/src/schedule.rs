//! Calls that a run makes at given ticks, written `NAME(ARGS)[@TICK[/PERIOD]]`.

use std::num::NonZeroU64;
use std::str::FromStr;

/// A call of a script's function or event.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScheduledCall {
    /// The function or event.
    pub name: String,
    /// The text between the parentheses, which each language reads in its own way.
    pub arguments: String,
    /// The tick of the first call.
    pub tick: u64,
    /// The ticks between calls, if it repeats.
    pub period: Option<NonZeroU64>,
}

impl ScheduledCall {
    /// Whether the call is made in `tick`.
    pub fn is_due(&self, tick: u64) -> bool {
        match (tick.checked_sub(self.tick), self.period) {
            (Some(since), Some(period)) => since % period == 0,
            (since, _) => since == Some(0),
        }
    }

    /// The arguments as 32-bit integers.
    pub fn integers(&self) -> Result<Vec<i32>, String> {
        let arguments = self.arguments.split_terminator(',').map(str::trim);
        let wrong = |text: &str| format!("`{text}` in the call of {} is not an integer", self.name);
        arguments.map(|text| text.parse().map_err(|_| wrong(text))).collect()
    }
}

impl FromStr for ScheduledCall {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let wrong = || format!("`{text}` is not of the form NAME(ARGS)[@TICK[/PERIOD]]");
        let name_end = text.find(['(', '@']).unwrap_or(text.len());
        let (name, rest) = text.split_at(name_end);
        let (arguments, timing) = match rest.strip_prefix('(') {
            Some(rest) => rest.rsplit_once(')').ok_or_else(wrong)?,
            None => ("", rest),
        };
        let timing = match timing.trim() {
            "" => "0",
            timing => timing.strip_prefix('@').ok_or_else(wrong)?,
        };
        let (tick, period) = timing.split_once('/').map_or((timing, None), |(a, b)| (a, Some(b)));
        Ok(Self {
            name: Some(name.trim()).filter(|name| !name.is_empty()).ok_or_else(wrong)?.to_owned(),
            arguments: arguments.trim().to_owned(),
            tick: tick.parse().map_err(|_| wrong())?,
            period: period.map(str::parse).transpose().map_err(|_| wrong())?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::ScheduledCall;

    #[test]
    fn a_periodic_call_is_due_from_its_first_tick() {
        let call: ScheduledCall = "Aim(1, -2)@30/60".parse().unwrap();
        assert_eq!(call.integers().unwrap(), [1, -2]);
        assert_eq!((0..160).filter(|&tick| call.is_due(tick)).collect::<Vec<_>>(), [30, 90, 150]);
    }

    #[test]
    fn malformed_calls_are_refused() {
        for text in ["", "f(", "f()x", "f()@x", "f()@1/0"] {
            assert!(text.parse::<ScheduledCall>().is_err(), "{text}");
        }
    }
}
