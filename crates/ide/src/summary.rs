//! Coverage in a sentence.

use oclave_coverage::Status;
use oclave_generate::Standing;

use crate::counted;

/// How many are covered, of those that count.
pub fn share<'a>(statuses: impl Iterator<Item = &'a Status>) -> (usize, usize) {
    statuses.fold((0, 0), |(covered, due), status| {
        (covered + usize::from(*status == Status::Covered), due + usize::from(status.is_due()))
    })
}

/// "3 of 5 paths covered, 1 infeasible".
pub fn summary<'a>(statuses: impl Iterator<Item = &'a Status> + Clone, noun: &str) -> String {
    let (covered, due) = share(statuses.clone());
    let mut summary = format!("{covered} of {} covered", counted(due, noun));
    for name in ["infeasible", "out-of-bounds", "unknown", "justified"] {
        match statuses.clone().filter(|status| status.name() == name).count() {
            0 => {}
            count => summary += &format!(", {count} {name}"),
        }
    }
    summary
}

/// "line 36, uncovered: else", and the reason if there is one.
pub fn standing_in_words(Standing { line, status, obligation, .. }: &Standing) -> String {
    let reason = status.reason().filter(|it| !it.is_empty()).map(|reason| format!(" ({reason})"));
    format!(
        "line {line}, {}: {}{}",
        status.name(),
        obligation.description,
        reason.unwrap_or_default()
    )
}
