//! USE models and snapshot scripts, in this language.
//!
//! The result is checked as it is made: OCL that does not check is left as a comment, with a note.

mod cursor;
mod ocl;
mod print;
mod read;
mod script;
mod specification;
mod state;

#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

use oclave_model::{Database, Diagnostic, Severity, file_diagnostics, testing::NoFiles};
use print::Printed;
use specification::Specification;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Imported {
    /// A class diagram with its OCL and, if there were scripts, an object diagram.
    pub text: String,
    /// What was not carried over, in the order of the inputs.
    pub notes: Vec<Note>,
    /// Errors that `text` has nonetheless, in words.
    pub errors: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Note {
    /// The index of the script that it is about, or `None` for the model.
    pub script: Option<usize>,
    /// Counted from 1.
    pub line: usize,
    pub message: String,
}

/// Added for checking, since a file with no directive and no OCL is a sketch, which has no errors.
const TYPED: &str = "@startuml\n'@req imported\n@enduml\n";

/// The scripts run one after the other. `Err` says where the text stops being a USE model.
pub fn import(model_text: &str, scripts: &[&str]) -> Result<Imported, Note> {
    let (mut specification, mut notes) = read::specification(model_text)?;
    specification.rename_hidden_roles(&mut notes);
    let mut db = Database::new(Arc::new(NoFiles));
    let path = Path::new("imported.puml");
    let printed = print::class_diagram(&specification);
    let file = db.set_text(path, printed.text.as_str());
    leave_out_faulty_ocl(&mut specification, &printed, &file_diagnostics(&db, file), &mut notes);

    let mut objects = String::new();
    if !scripts.is_empty() {
        db.set_text(path, print::class_diagram(&specification).text);
        let model = oclave_model::model(&db, file);
        let configuration = script::run(scripts, &specification, &model, &mut notes);
        specification.optional.extend(state::undefined_attributes(&model, &configuration));
        objects = format!(
            "\n{}",
            oclave_emit::object_diagram::object_diagram(&model, &configuration, "snapshot", &[])
        );
    }
    let text = print::class_diagram(&specification).text + &objects;
    db.set_text(path, text.clone() + TYPED);
    let errors = file_diagnostics(&db, file)
        .into_iter()
        .filter(is_error)
        .map(|error| error.message)
        .collect();
    notes.sort();
    notes.dedup();
    Ok(Imported { text, notes, errors })
}

fn is_error(found: &Diagnostic) -> bool {
    found.severity == Severity::Error
}

fn leave_out_faulty_ocl(
    specification: &mut Specification,
    printed: &Printed,
    found: &[Diagnostic],
    notes: &mut Vec<Note>,
) {
    for error in found.iter().filter(|found| is_error(found)) {
        let offset = usize::from(error.range.start());
        let index = printed.clauses.partition_point(|range| range.end <= offset);
        if printed.clauses.get(index).is_some_and(|range| range.contains(&offset))
            && let clause = &mut specification.clauses[index]
            && !std::mem::replace(&mut clause.is_left_out, true)
        {
            let message = format!(
                "`{}` of `{}` is left as a comment: {}",
                clause.heading, clause.context, error.message
            );
            notes.push(Note { script: None, line: clause.line, message });
        }
    }
}
