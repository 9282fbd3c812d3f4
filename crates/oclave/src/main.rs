//! Design faults, path coverage and generated tests for PlantUML models with OCL.

mod commands;
mod outcome;
mod output;
mod parallel;
mod selection;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Design faults, path coverage and generated tests for PlantUML models with OCL.
#[derive(Parser)]
#[command(name = "oclave", version, after_help = outcome::EXIT_STATUSES)]
struct CommandLine {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    let command = CommandLine::parse().command;
    let thread = oclave_ide::spawn("main", || outcome::exit_code(command.run()));
    thread.join().unwrap_or(ExitCode::from(outcome::PANICKED))
}
