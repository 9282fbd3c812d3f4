//! End to end: the real binary, editors and test runners. `scripts/test` puts the tools on `PATH`.

mod check;
mod configurations;
mod fmt;
mod harness;
mod import;
mod server;
mod workers;
