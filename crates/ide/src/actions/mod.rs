//! Code actions, which may edit several files.

mod branch;
mod counterexample;
mod declare;
mod guess;
mod handover;
mod import;
mod sketch;

use oclave_model::{Code, Db, Diagnostic, SourceFile, TextRange};

pub(crate) use import::relative_path;

use crate::text::line_at;
use crate::{Change, Verdicts};

pub struct Action {
    pub title: String,
    pub change: Change,
    /// The diagnostic that it answers, if it is a quick fix.
    pub answers: Option<Diagnostic>,
}

/// What actions are asked for.
#[derive(Clone, Copy)]
pub struct Selected<'a> {
    pub db: &'a dyn Db,
    /// All those of the project.
    pub files: &'a [SourceFile],
    pub file: SourceFile,
    pub range: TextRange,
    pub verdicts: &'a Verdicts,
}

type Offer = (String, Change);

/// The fixes for those of the file's `diagnostics` that are on the selected lines, and then rewrites.
pub fn code_actions(selected: Selected<'_>, diagnostics: &[Diagnostic]) -> Vec<Action> {
    let (text, range) = (selected.file.text(selected.db), selected.range);
    let lines = line_at(text, range.start()).cover(line_at(text, range.end()));
    let mut actions = Vec::new();
    for found in diagnostics.iter().filter(|found| found.range.intersect(lines).is_some()) {
        let answer = |(title, change)| Action { title, change, answers: Some(found.clone()) };
        actions.extend(fixes(selected, found).into_iter().map(answer));
    }
    let rewrite = |(title, change)| Action { title, change, answers: None };
    actions.extend(sketch::make_typed(selected).map(rewrite));
    actions
}

fn fixes(selected: Selected<'_>, found: &Diagnostic) -> Vec<Offer> {
    let own = found.fixes.iter();
    let own = own.map(|fix| (fix.title.clone(), Change::of(selected.file, fix.edits.clone())));
    let mut offers: Vec<_> = own.collect();
    match found.code {
        Code::DataflowGap => offers.extend(handover::pass_along(selected, found)),
        Code::MissingFlow => offers.extend(branch::add_missing(selected, found)),
        _ => {}
    }
    if let Some(missing) = &found.missing {
        offers.extend(import::imports(selected, found, missing));
        offers.extend(declare::declare(selected, found, missing));
    }
    offers.extend(counterexample::keep_as_test(selected, found));
    offers
}
