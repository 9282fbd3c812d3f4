//! One file for each command.

mod check;
mod coverage;
mod eval;
mod explain;
mod find;
mod fmt;
mod generate;
mod graph;
mod import;
mod run;

use crate::outcome::{Failure, Outcome};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Check(check::Check),
    Generate(generate::Generate),
    Coverage(coverage::Coverage),
    Run(run::Run),
    Graph(graph::Graph),
    Eval(eval::Eval),
    Explain(explain::Explain),
    Find(find::Find),
    Fmt(fmt::Fmt),
    Import(import::Import),
    /// Serve the Language Server Protocol on standard input and output
    Lsp {
        /// Changes nothing; some editors pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Answer the problems that another oclave process sends
    #[command(hide = true)]
    Worker,
}

impl Command {
    pub(crate) fn run(self) -> Outcome {
        match self {
            Command::Check(command) => command.run(),
            Command::Generate(command) => command.run(),
            Command::Coverage(command) => command.run(),
            Command::Run(command) => command.run(),
            Command::Graph(command) => command.run(),
            Command::Eval(command) => command.run(),
            Command::Explain(command) => command.run(),
            Command::Find(command) => command.run(),
            Command::Fmt(command) => command.run(),
            Command::Import(command) => command.run(),
            Command::Lsp { .. } => match oclave_lsp::serve()? {
                oclave_lsp::Ending::AfterShutdown => Ok(()),
                oclave_lsp::Ending::Abrupt => {
                    Err(Failure::Model("the editor left without a `shutdown` request".into()))
                }
            },
            Command::Worker => Ok(oclave_solve::serve()?),
        }
    }
}
