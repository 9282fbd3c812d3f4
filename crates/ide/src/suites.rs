//! A model file and the suite beside it.

use oclave_coverage::Criteria;
use oclave_model::{Code, Content, Db, Diagnostic, SourceFile, TextRange};

const MODEL_EXTENSIONS: [&str; 7] = ["puml", "plantuml", "pu", "iuml", "wsd", "md", "markdown"];

/// For a suite, the model of the same name if there is one. Any other file is its own model.
pub fn model_file(db: &dyn Db, file: SourceFile) -> Option<SourceFile> {
    if !file.has_extension(db, "suite") {
        return Some(file);
    }
    let mut candidates =
        MODEL_EXTENSIONS.iter().map(|it| db.file(&file.path(db).with_extension(it)));
    candidates.find(|candidate| matches!(candidate.content(db), Content::Text(_)))
}

pub(crate) fn diagnostics(db: &dyn Db, suite: SourceFile, criteria: Criteria) -> Vec<Diagnostic> {
    match model_file(db, suite) {
        Some(model) => oclave_coverage::suite::diagnostics(db, model, criteria),
        None => vec![
            Diagnostic::warning(Code::MissingFile, TextRange::default(), "this suite has no model")
                .with_help("`NAME.suite` holds the tests of `NAME.puml` in the same folder."),
        ],
    }
}
