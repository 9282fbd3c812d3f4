//! Asks the type checker what may stand at a place, by writing a name there that it cannot know.

use std::sync::Arc;

use oclave_coverage::suite::check_test;
use oclave_flow::lowered;
use oclave_model::ir::{Classes, Type};
use oclave_model::{
    Database, Db, Diagnostic, Edit, Missing, PROBE, Sought, SourceFile, TextRange, TextSize, Unit,
    scope, unit_diagnostics,
};
use oclave_syntax::suite::{ClauseKind, Given, parse_suite};

use crate::text::{is_name_letter, line_at, line_before};
use crate::trees::unit_at;
use crate::{Change, model_file};

/// What could stand in place of `word`, on a line that may be unfinished.
pub(crate) fn probe(db: &mut Database, file: SourceFile, word: TextRange) -> Option<Arc<Missing>> {
    let text = file.text(db);
    let rest = TextRange::new(word.start(), line_at(text, word.end()).end());
    let before = line_before(text, word.start());
    let closing = closers(&format!("{before}{}", &text[rest]));
    let after = &text[TextRange::new(word.end(), rest.end())];
    // Failing that, the rest of the line is dropped. Some places take only a call, a binding or a receiver.
    let cut = ["()", " = 0", ".call()"].map(|ending| format!("{PROBE}{ending}{}", closers(before)));
    let attempts = std::iter::once(format!("{PROBE}{after}{closing}")).chain(cut);
    attempts.into_iter().find_map(|text| probe_edit(db, file, Edit { range: rest, text }))
}

/// The edit writes [`PROBE`].
pub(crate) fn probe_edit(db: &mut Database, file: SourceFile, edit: Edit) -> Option<Arc<Missing>> {
    let offset = edit.range.start();
    Change::of(file, [edit]).try_out(db, |db| match unit_at(db, file, offset) {
        _ if file.has_extension(db, "suite") => in_suite(db, file, offset),
        Unit::Diagram(diagram) => {
            let labels = lowered(db, diagram).and_then(|it| answer(&it.sink.diagnostics));
            labels.or_else(|| answer(unit_diagnostics(db, diagram.into())))
        }
        unit => answer(unit_diagnostics(db, unit)),
    })
}

fn answer(diagnostics: &[Diagnostic]) -> Option<Arc<Missing>> {
    diagnostics.iter().find(|found| found.is_probe())?.missing.clone()
}

fn in_suite(db: &dyn Db, file: SourceFile, offset: TextSize) -> Option<Arc<Missing>> {
    let classes = scope(db, model_file(db, file)?);
    let tests = parse_suite(file.text(db), TextSize::new(0)).tree;
    let test = tests.iter().rfind(|test| test.range.start() <= offset)?;
    let mut missing = answer(&check_test(test, &classes).diagnostics)?;
    if let Sought::Value { variables, .. } = &mut Arc::make_mut(&mut missing).sought {
        for clause in &test.clauses {
            let ClauseKind::Given(givens) = &clause.kind else { continue };
            variables.extend(givens.iter().filter_map(|given| {
                let Given::Object { name, class, .. } = given else { return None };
                Some((name.text.clone(), Type::Object(classes.class_named(&class.to_string())?.id)))
            }));
        }
    }
    Some(missing)
}

/// What would finish the brackets, `if` and `let` that the line leaves open.
fn closers(line: &str) -> String {
    let line = line.trim_start();
    // These start an activity's statements, where they are not OCL's.
    let is_statement = ["if (", "if(", "elseif", "test "].iter().any(|it| line.starts_with(it));
    let mut open = Vec::from_iter((line.starts_with(':') && !line.contains(';')).then_some(";"));
    for piece in line.split_inclusive(|letter| !is_name_letter(letter)) {
        let word = piece.trim_end_matches(|letter| !is_name_letter(letter));
        match word {
            _ if is_statement => {}
            "if" => open.extend([" endif", " else null", " then null"]),
            "let" => open.push(" in true"),
            "then" | "else" | "endif" | "in" => {
                open.pop_if(|closer| closer.split(' ').nth(1) == Some(word));
            }
            _ => {}
        }
        match &piece[word.len()..] {
            "(" => open.push(")"),
            "[" => open.push("]"),
            "{" => open.push("}"),
            closer => _ = open.pop_if(|last| *last == closer && closer != ";"),
        }
    }
    open.into_iter().rev().collect()
}
