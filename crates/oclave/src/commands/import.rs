use std::path::PathBuf;

use oclave_import::Note;

use crate::outcome::{Failure, Outcome};
use crate::output;

/// Print a USE model, and the state that its snapshot scripts build, as PlantUML with OCL
#[derive(clap::Args)]
pub(crate) struct Import {
    #[arg(value_name = "FILE.use")]
    model: PathBuf,
    /// `.cmd` or `.soil` files, run in this order
    #[arg(value_name = "SCRIPT")]
    scripts: Vec<PathBuf>,
}

impl Import {
    pub(crate) fn run(self) -> Outcome {
        let model = oclave_project::read(&self.model)?;
        let scripts = self
            .scripts
            .iter()
            .map(|path| oclave_project::read(path))
            .collect::<Result<Vec<_>, _>>()?;
        let scripts: Vec<&str> = scripts.iter().map(String::as_str).collect();
        let imported = oclave_import::import(&model, &scripts)
            .map_err(|note| Failure::Model(self.placed(&note)))?;
        output::print(&imported.text)?;
        imported.notes.iter().for_each(|note| output::say(format!("note: {}", self.placed(note))));
        match imported.errors.first() {
            Some(first) => Err(Failure::Model(format!(
                "the printed model has errors, which `oclave check` lists. The first: {first}"
            ))),
            None => Ok(()),
        }
    }

    fn placed(&self, note: &Note) -> String {
        let path = note.script.map_or(&self.model, |index| &self.scripts[index]);
        format!("{}:{}: {}", output::shown(path), note.line, note.message)
    }
}
