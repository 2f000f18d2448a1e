//! Traces, value maps and checks of shaders.

mod cases;
mod check;
mod comparison;
mod finding;
mod first;
mod phone;
mod probe;
mod run;
mod show;
mod trace;

pub use cases::{CaseSearch, Cases, TestView};
pub use check::{Check, Open, Users, Verdict};
pub use comparison::{Comparison, comparisons};
pub use finding::Finding;
pub use first::{FirstMoment, FirstPicture};
pub use probe::Probe;
pub use run::run_time_findings;
pub use show::{Legend, Show, ValueMap};
pub use trace::{
    Draw, Fate, Fragment, Line, Miss, Part, Reason, Step, StepKind, Trace, Value, Variable,
};
