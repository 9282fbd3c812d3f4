//! Runs the real binary in a temporary project. The benchmarks use it too.
#![allow(
    dead_code,
    unused_imports,
    reason = "each binary that includes this module uses a part of it"
)]

mod editor;
mod project;

pub(crate) use editor::Editor;
pub(crate) use project::{Project, Ran, checkout, run};

/// A class diagram, and a sequence diagram with two paths.
pub(crate) const ATM: &str = include_str!("../models/atm.puml");
