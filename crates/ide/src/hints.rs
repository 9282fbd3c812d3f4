//! Inlay hints: what an association's end leaves unsaid, and the branches that no test takes.

use itertools::Itertools;
use oclave_coverage::{Criteria, Criterion, Status, measured};
use oclave_flow::lowered;
use oclave_model::{
    Db, Diagram, SourceFile, TextRange, TextSize, assumptions, diagrams, file_range, locate_exactly,
};

use crate::lenses::{Tally, with_lens_criteria};
use crate::text::line_at;
use crate::trees::extent;
use crate::{Topic, Verdicts};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    pub offset: TextSize,
    pub label: String,
    /// Whether it belongs to the text after it.
    pub is_before: bool,
    /// For a branch: what no test does, or why none can.
    pub obligation: Option<String>,
}

/// Those within `wanted`, in order.
pub fn hints(
    db: &dyn Db,
    (file, wanted): (SourceFile, TextRange),
    criteria: Criteria,
    verdicts: &Verdicts,
) -> Vec<Hint> {
    let mut hints = Vec::new();
    for &diagram in
        diagrams(db, file).iter().filter(|&&it| extent(db, it).intersect(wanted).is_some())
    {
        hints.extend(assumed(db, diagram));
        hints.extend(branches(db, diagram, criteria, verdicts).into_iter().flatten());
    }
    hints.retain(|hint| wanted.contains_inclusive(hint.offset));
    hints.sort_by_key(|hint| hint.offset);
    hints
}

/// Each stands where its text could be typed.
fn assumed<'db>(db: &'db dyn Db, diagram: Diagram<'db>) -> impl Iterator<Item = Hint> {
    let file = diagram.file(db);
    assumptions(db, diagram).iter().filter_map(move |assumed| {
        let range = locate_exactly(db, diagram, assumed.range).filter(|it| it.file == file)?.range;
        let is_quoted = file.text(db)[..range.start().into()].ends_with('"');
        let multiplicity = assumed.multiplicity.map(|it| it.to_string());
        let words =
            multiplicity.into_iter().chain(assumed.role.as_deref().map(String::from)).join(" ");
        let is_after = if is_quoted { assumed.role.is_some() } else { assumed.is_left };
        Some(Hint {
            offset: if is_after { range.end() } else { range.start() },
            label: if is_quoted { words } else { format!("\"{words}\"") },
            is_before: !is_after,
            obligation: None,
        })
    })
}

fn branches<'db>(
    db: &'db dyn Db,
    diagram: Diagram<'db>,
    criteria: Criteria,
    verdicts: &Verdicts,
) -> Option<Vec<Hint>> {
    let lowered = lowered(db, diagram).filter(|lowered| !lowered.has_errors)?;
    let measured = measured(db, diagram, with_lens_criteria(criteria))?;
    let tally = Tally::new(measured, verdicts.get(&Topic::Diagram(diagram.name(db).clone())));
    let open = tally.obligations.iter().filter(|(obligation, status)| {
        matches!(obligation.criterion, Criterion::Cond | Criterion::Transition)
            && !matches!(status, Status::Covered | Status::Justified(_))
    });
    let hints = open.map(|(obligation, status)| {
        let start = file_range(db, diagram, lowered.range(obligation.element)).start();
        let side =
            if measured.vag.element(obligation.element).is_drawn { "" } else { "otherwise: " };
        Hint {
            offset: line_at(diagram.file(db).text(db), start).end(),
            label: format!("{side}{}", status.name()),
            is_before: false,
            obligation: Some(status.reason().unwrap_or(&obligation.description).into()),
        }
    });
    Some(hints.unique_by(|hint| (hint.offset, hint.label.clone())).collect())
}
