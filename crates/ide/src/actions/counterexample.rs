//! Keeps the inputs of a design fault as a test, which fails until the model is mended.

use oclave_coverage::suite::{suite, suite_file};
use oclave_flow::key_of;
use oclave_model::{Content, Diagnostic, TextSize};
use oclave_syntax::suite::{ClauseKind, parse_suite, quote_name, quote_title};

use super::{Offer, Selected};
use crate::text::insertion;
use crate::trees::diagram_at;
use crate::{Change, Topic};

pub(super) fn keep_as_test(selected: Selected<'_>, found: &Diagnostic) -> Option<Offer> {
    let Selected { db, file, verdicts, .. } = selected;
    let diagram = diagram_at(db, file, found.range.start())?.name(db);
    let run =
        verdicts.get(&Topic::Diagram(diagram.clone()))?.counterexamples.get(&found.message)?;
    let file = suite_file(db, file);
    if !matches!(file.content(db), Content::Text(_) | Content::Missing) {
        return None;
    }
    let stem = format!("{}_{}", key_of(diagram), found.code.name().replace('-', "_"));
    let mut names = std::iter::once(stem.clone()).chain((2..).map(|it| format!("{stem}_{it}")));
    let name = names.find(|name| suite(db, file).entries.iter().all(|it| it.name != name))?;

    // What the faulty model did is nothing to expect.
    let clauses = parse_suite(run, TextSize::new(0)).tree.pop()?.clauses.into_iter();
    let inputs =
        clauses.filter(|it| !matches!(it.kind, ClauseKind::Then(_) | ClauseKind::Sends(_)));
    let body: String = inputs.map(|clause| format!("  {}\n", &run[clause.range])).collect();
    let text = file.text(db);
    let gap = match text {
        "" => "",
        _ if text.ends_with('\n') => "\n",
        _ => "\n\n",
    };
    let (name, diagram) = (quote_name(&name), quote_title(diagram));
    let test = format!("{gap}test {name} of {diagram} {{\n{body}}}\n");
    let change = Change::of(file, [insertion(text, TextSize::of(text), &test)]);
    Some(("Keep the counterexample as a test".into(), change))
}
