//! End to end: the real binary, editors and test runners. `scripts/test` puts the tools on `PATH`.

mod check;
mod classes;
mod configurations;
mod contracts;
mod editing;
mod emitted;
mod examples;
mod explain;
mod fmt;
mod generate;
mod harness;
mod import;
mod install;
mod lenses;
mod machines;
mod neovim;
mod pictures;
mod plans;
mod server;
mod workers;
