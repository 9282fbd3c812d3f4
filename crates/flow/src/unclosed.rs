//! `unclosed-block` in a behaviour. PlantUML draws such a block without a word, with all that follows inside.

use oclave_model::{Code, Diagnostic, Parsed, TextRange, TextSize};
use oclave_syntax::diagram::{Body, activity, sequence, state};

/// The range of each block, and what would close it.
type Found = Vec<(TextRange, &'static str)>;

pub(crate) fn diagnostics(parsed: &Parsed) -> impl Iterator<Item = Diagnostic> {
    let mut found = Found::new();
    match &parsed.tree.body {
        Body::Sequence(diagram) => in_sequence(&diagram.statements, &mut found),
        Body::State(machine) => in_regions(&machine.regions, &mut found),
        Body::Activity(activity::Activity::Current(statements)) => {
            in_activity(statements, &mut found)
        }
        _ => {}
    }
    // After a syntax error or an unread include, the line that closes it may be the one that was lost.
    found.retain(|_| parsed.tree.errors.is_empty() && !parsed.is_incomplete);
    found.into_iter().map(|(block, closer)| {
        let line = parsed.text[block].lines().next().unwrap_or_default();
        let range = TextRange::at(block.start(), TextSize::of(line));
        Diagnostic::warning(Code::UnclosedBlock, range, "this block is never closed")
            .with_help(format!("Add `{closer}` where it ends."))
    })
}

fn in_sequence(statements: &[sequence::Statement], found: &mut Found) {
    for statement in statements {
        if let sequence::StatementKind::Fragment(fragment) = &statement.kind {
            found.extend(fragment.unclosed.then_some((statement.range, "end")));
            fragment.operands.iter().for_each(|operand| in_sequence(&operand.statements, found));
        }
    }
}

fn in_regions(regions: &[state::Region], found: &mut Found) {
    for statement in regions.iter().flat_map(|region| &region.statements) {
        if let state::StatementKind::State(state) = &statement.kind {
            found.extend(state.unclosed.then_some((statement.range, "}")));
            in_regions(&state.regions, found);
        }
    }
}

fn in_activity(statements: &[activity::Statement], found: &mut Found) {
    use activity::StatementKind::*;
    for statement in statements {
        let (is_unclosed, bodies): (_, Vec<_>) = match &statement.kind {
            If(choice) | Switch { choice, .. } => {
                (choice.unclosed, choice.branches.iter().map(|it| &it.statements).collect())
            }
            While(repeated) | Repeat(repeated) => (repeated.unclosed, vec![&repeated.statements]),
            Fork(parallel) | Split(parallel) => {
                (parallel.unclosed, parallel.branches.iter().collect())
            }
            Group { statements, unclosed, .. } => (*unclosed, vec![statements]),
            _ => continue,
        };
        let closer = match statement.kind {
            If(_) => "endif",
            Switch { .. } => "endswitch",
            While(_) => "endwhile",
            Repeat(_) => "repeat while (…)",
            Fork(_) => "end fork",
            Split(_) => "end split",
            _ => "}",
        };
        found.extend(is_unclosed.then_some((statement.range, closer)));
        bodies.into_iter().for_each(|body| in_activity(body, found));
    }
}
