//! End to end: the real binary, editors and test runners. `scripts/test` puts the tools on `PATH`.

mod check;
mod configurations;
mod emitted;
mod contracts;
mod explain;
mod fmt;
mod generate;
mod harness;
mod import;
mod install;
mod lenses;
mod neovim;
mod server;
mod workers;
