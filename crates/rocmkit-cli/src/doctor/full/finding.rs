//! What came of trying one thing.

use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};

use crate::doctor::process;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// The defect showed.
    Present,
    /// The attempt itself went wrong, or a library gave a wrong result.
    Failed,
    /// The defect did not show.
    Absent,
    /// A library or a measurement worked.
    Ok,
    NotTried(Reason),
}

/// Why something was not tried.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    NeedsFlag,
    Unobservable,
    LibraryMissing,
    LibraryFails,
    OtherSystem,
    NoGpu,
}

/// Each outcome with its name in the report, and its reason's.
const NAMES: [(Outcome, &str, Option<&str>); 10] = {
    use Outcome::NotTried as No;
    use Reason::*;
    [
        (Outcome::Present, "present", None),
        (Outcome::Failed, "failed", None),
        (Outcome::Absent, "absent", None),
        (Outcome::Ok, "ok", None),
        (No(NeedsFlag), "not-tried", Some("needs-flag")),
        (No(Unobservable), "not-tried", Some("unobservable")),
        (No(LibraryMissing), "not-tried", Some("library-missing")),
        (No(LibraryFails), "not-tried", Some("library-fails")),
        (No(OtherSystem), "not-tried", Some("other-system")),
        (No(NoGpu), "not-tried", Some("no-gpu")),
    ]
};

impl Outcome {
    pub fn names(self) -> (&'static str, Option<&'static str>) {
        let row = NAMES.iter().find(|row| row.0 == self);
        let (_, name, reason) = row.expect("every outcome has a name");
        (name, *reason)
    }
}

#[derive(Clone)]
pub struct Finding {
    pub outcome: Outcome,
    /// What was seen, or why nothing could be.
    pub detail: String,
    /// Figures for the process that makes the report.
    pub data: Value,
}

impl Finding {
    pub fn new(outcome: Outcome, detail: impl Into<String>) -> Self {
        Self {
            outcome,
            detail: detail.into(),
            data: Value::Null,
        }
    }

    pub fn present(detail: impl Into<String>) -> Self {
        Self::new(Outcome::Present, detail)
    }

    pub fn absent(detail: impl Into<String>) -> Self {
        Self::new(Outcome::Absent, detail)
    }

    pub fn present_if(is_present: bool, detail: impl Into<String>) -> Self {
        match is_present {
            true => Self::present(detail),
            false => Self::absent(detail),
        }
    }

    pub fn not_tried(reason: Reason, detail: impl Into<String>) -> Self {
        Self::new(Outcome::NotTried(reason), detail)
    }

    pub fn unobservable(detail: impl Into<String>) -> Self {
        Self::not_tried(Reason::Unobservable, detail)
    }

    /// Judges a ratio of times. Between the two bounds, it says nothing either way.
    pub fn of_ratio(ratio: f64, absent_to: f64, present_from: f64, detail: String) -> Self {
        if ratio >= present_from || ratio <= absent_to {
            return Self::present_if(ratio >= present_from, detail);
        }
        Self::unobservable(format!("{detail}, which is too close to call"))
    }

    pub fn is_present(&self) -> bool {
        self.outcome == Outcome::Present
    }

    pub fn with(self, data: Value) -> Self {
        Self { data, ..self }
    }

    /// Runs `work`. If the process dies in it, this is the finding.
    pub fn if_fatal<R>(&self, work: impl FnOnce() -> R) -> Result<R> {
        process::leave_fallback(&self.to_message(), None)?;
        let result = work();
        process::leave_fallback(&Value::Null, None)?;
        Ok(result)
    }

    /// Gives this as the answer, which becomes `otherwise` if the process does not then exit cleanly.
    pub fn answer(&self, otherwise: &Self) -> Result<()> {
        process::answer(&self.to_message())?;
        process::leave_fallback(&otherwise.to_message(), Some(Duration::from_secs(20)))
    }

    fn to_message(&self) -> Value {
        json!([self.outcome.names(), self.detail, self.data])
    }

    pub fn from_message(message: &Value) -> Option<Self> {
        let row = NAMES
            .iter()
            .find(|row| message[0] == json!([row.1, row.2]))?;
        Some(Self::new(row.0, message[1].as_str()?).with(message[2].clone()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ratio_between_the_bounds_is_no_verdict() {
        let judge = |ratio| Finding::of_ratio(ratio, 1.25, 2.0, String::new()).outcome;
        let unclear = Outcome::NotTried(Reason::Unobservable);
        let expected = [Outcome::Absent, unclear, Outcome::Present, unclear];
        assert!([1.0, 1.6, 3.0, f64::NAN].map(judge) == expected);
    }
}
