//! Suites: reading their tests, running them on the model, and writing new ones.

mod file;
mod naming;
mod read;
mod verdict;
mod wording;
mod write;

pub(crate) use file::texts_of;
pub use file::{Entry, Suite, diagnostics, entries_of, suite, suite_file};
pub use naming::Names;
pub use read::check_test;
pub use verdict::{TestRun, run_test};
pub use wording::Wording;
pub use write::write_test;
