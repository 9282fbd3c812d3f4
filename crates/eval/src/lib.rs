//! Concrete semantics: evaluates OCL and runs a graph on a configuration.

mod collection;
mod configuration;
mod create;
mod diagrams;
mod effects;
mod evaluator;
mod library;
mod limit;
mod print;
mod question;
pub mod run;
mod validate;
mod value;
mod violation;

pub use collection::Collection;
pub use configuration::{Configuration, Object, stored_properties};
pub use create::{Loaded, is_data_type};
pub use diagrams::constraint_diagnostics;
pub use effects::{Choose, Effects, Location};
pub use evaluator::{Blame, Evaluator};
pub use limit::Limit;
pub use question::{Answer, Unanswered, answer};
pub use validate::{Unchecked, Validator, has_multiplicity, out_of_range, validate};
pub use value::{Data, ObjectId, Slot, Value};
pub use violation::Violation;
