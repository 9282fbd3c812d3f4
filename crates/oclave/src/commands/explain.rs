use clap::builder::PossibleValuesParser;
use oclave_model::Code;

use crate::outcome::Outcome;
use crate::output;

/// Explain a diagnostic, with an example
#[derive(clap::Args)]
pub(crate) struct Explain {
    /// Without one, the reference of all diagnostics is printed
    #[arg(value_parser = PossibleValuesParser::new(Code::ALL.iter().map(|code| code.name())))]
    code: Option<String>,
}

const HEADING: &str = "# Diagnostics

`oclave explain CODE` prints one section, and `oclave explain` this whole page. `'@allow CODE reason` on the line above
silences one diagnostic. Each example raises the code of its section.
";

impl Explain {
    pub(crate) fn run(self) -> Outcome {
        let section = |code: &Code| format!("\n## `{}`\n\n{}", code.name(), code.explanation());
        match self.code.as_deref().and_then(Code::named) {
            Some(code) => output::print(section(&code).trim_start())?,
            None => output::print(
                &std::iter::once(HEADING.into())
                    .chain(Code::ALL.iter().map(section))
                    .collect::<String>(),
            )?,
        }
        Ok(())
    }
}
