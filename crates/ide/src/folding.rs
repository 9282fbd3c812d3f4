//! The blocks that an editor can fold.

use oclave_model::{Db, SourceFile, TextRange, diagrams, file_range, parsed};
use oclave_syntax::diagram::{Body, Diagram, sequence};

use crate::outline;
use crate::trees::{activity_statements, sequence_statements, state_statements};

/// Each spans several lines, and an outer one comes before those inside it.
pub fn folds(db: &dyn Db, file: SourceFile) -> Vec<TextRange> {
    let mut folds: Vec<_> = outline(db, file).iter().map(|item| item.range).collect();
    for &diagram in diagrams(db, file) {
        let own = blocks(&parsed(db, diagram).tree).into_iter();
        folds.extend(own.map(|range| file_range(db, diagram, range)));
    }
    let text = file.text(db);
    folds.retain(|&range| text[range].contains(['\n', '\r']));
    folds.sort_by_key(|range| range.start());
    folds.dedup_by_key(|range| range.start());
    folds
}

fn blocks(tree: &Diagram) -> Vec<TextRange> {
    let mut blocks: Vec<_> = tree.notes.iter().map(|note| note.range).collect();
    blocks.extend(&tree.comments);
    match &tree.body {
        Body::Class(structure) | Body::UseCase(structure) => {
            blocks.extend(structure.packages.iter().map(|package| package.range));
            blocks.extend(structure.entities.iter().map(|entity| entity.range));
        }
        Body::Sequence(sequence) => {
            for statement in sequence_statements(&sequence.statements) {
                let sequence::StatementKind::Fragment(fragment) = &statement.kind else { continue };
                blocks.push(statement.range);
                let operands = fragment.operands.iter().skip(1);
                blocks.extend(
                    operands.filter_map(|it| Some(it.header.cover(it.statements.last()?.range))),
                );
            }
        }
        Body::State(machine) => {
            blocks.extend(state_statements(&machine.regions).map(|it| it.range))
        }
        Body::Activity(steps) => blocks.extend(activity_statements(steps).map(|it| it.range)),
        Body::Other(_) => {}
    }
    blocks
}
