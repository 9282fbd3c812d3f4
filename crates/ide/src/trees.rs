//! Flat views of nested diagrams.

use oclave_model::{Db, Diagram, SourceFile, TextRange, TextSize, Unit, diagrams};
use oclave_syntax::diagram::state::Vertex;
use oclave_syntax::diagram::{Text, activity, sequence, state};

/// In the file.
pub(crate) fn extent<'db>(db: &'db dyn Db, diagram: Diagram<'db>) -> TextRange {
    TextRange::at(diagram.offset(db), TextSize::of(&**diagram.source(db)))
}

pub(crate) fn diagram_at(db: &dyn Db, file: SourceFile, offset: TextSize) -> Option<Diagram<'_>> {
    let all = diagrams(db, file);
    let diagram = *all[..all.partition_point(|it| it.offset(db) <= offset)].last()?;
    (diagram.is_unclosed(db) || extent(db, diagram).contains_inclusive(offset)).then_some(diagram)
}

pub(crate) fn unit_at(db: &dyn Db, file: SourceFile, offset: TextSize) -> Unit<'_> {
    diagram_at(db, file, offset).map_or(Unit::File(file), Unit::Diagram)
}

/// Each diagram, and then the file for all that stands outside them.
pub(crate) fn all_units(db: &dyn Db, file: SourceFile) -> impl Iterator<Item = Unit<'_>> {
    diagrams(db, file).iter().copied().map(Unit::Diagram).chain([Unit::File(file)])
}

/// Each item before its children.
fn flatten<'a, T, Children: DoubleEndedIterator<Item = &'a T>>(
    roots: impl DoubleEndedIterator<Item = &'a T>,
    children: impl Fn(&'a T) -> Children,
) -> impl Iterator<Item = &'a T>
where
    T: 'a,
{
    let mut pending: Vec<_> = roots.rev().collect();
    std::iter::from_fn(move || pending.pop().inspect(|item| pending.extend(children(item).rev())))
}

pub(crate) fn sequence_statements(
    statements: &[sequence::Statement],
) -> impl Iterator<Item = &sequence::Statement> {
    flatten(statements.iter(), |statement| {
        let operands = match &statement.kind {
            sequence::StatementKind::Fragment(fragment) => &fragment.operands[..],
            _ => &[],
        };
        operands.iter().flat_map(|operand| &operand.statements)
    })
}

pub(crate) fn messages(
    statements: &[sequence::Statement],
) -> impl Iterator<Item = &sequence::Message> {
    sequence_statements(statements).filter_map(|statement| match &statement.kind {
        sequence::StatementKind::Message(message) => Some(message),
        _ => None,
    })
}

pub(crate) fn state_statements(
    regions: &[state::Region],
) -> impl Iterator<Item = &state::Statement> {
    flatten(regions.iter().flat_map(|region| &region.statements), |statement| {
        let regions = match &statement.kind {
            state::StatementKind::State(state) => &state.regions[..],
            _ => &[],
        };
        regions.iter().flat_map(|region| &region.statements)
    })
}

pub(crate) fn activity_statements(
    activity: &activity::Activity,
) -> impl Iterator<Item = &activity::Statement> {
    use activity::StatementKind::{Fork, Group, If, Repeat, Split, Switch, While};
    let roots = if let activity::Activity::Current(roots) = activity { &roots[..] } else { &[] };
    flatten(roots.iter(), |statement| {
        let children: Vec<_> = match &statement.kind {
            If(choice) | Switch { choice, .. } => {
                choice.branches.iter().flat_map(|branch| &branch.statements).collect()
            }
            While(body) | Repeat(body) => {
                body.statements.iter().chain(body.backward.as_deref()).collect()
            }
            Fork(parallel) | Split(parallel) => parallel.branches.iter().flatten().collect(),
            Group { statements, .. } => statements.iter().collect(),
            _ => Vec::new(),
        };
        children.into_iter()
    })
}

/// Every place where a participant is named, declarations first.
pub(crate) fn participant_names(sequence: &sequence::Sequence) -> Vec<&Text> {
    use sequence::StatementKind::{Activate, Create, Deactivate, Destroy, Message, Reference};
    let mut names: Vec<_> = sequence.participants.iter().map(|it| &it.name).collect();
    for statement in sequence_statements(&sequence.statements) {
        match &statement.kind {
            Message(message) => names.extend(message.from.iter().chain(&message.to)),
            Activate(name) | Deactivate(Some(name)) | Create(name) | Destroy(name) => {
                names.push(name)
            }
            Reference { over, .. } => names.extend(over),
            _ => {}
        }
    }
    names
}

pub(crate) fn vertex_name(vertex: &Vertex) -> Option<&Text> {
    match vertex {
        Vertex::State(name) | Vertex::Bar(name) => Some(name),
        Vertex::History { state, .. } => state.as_ref(),
        Vertex::Terminal(_) => None,
    }
}

/// Every place where a state is named, declarations first.
pub(crate) fn state_names(machine: &state::StateMachine) -> Vec<&Text> {
    let (mut declared, mut used) = (Vec::new(), Vec::new());
    for statement in state_statements(&machine.regions) {
        match &statement.kind {
            state::StatementKind::State(state) => declared.push(&state.name),
            state::StatementKind::Transition(it) => {
                used.extend([&it.from, &it.to].into_iter().filter_map(vertex_name))
            }
            state::StatementKind::Description { state, .. } => used.push(state),
            state::StatementKind::Note(_) => {}
        }
    }
    declared.append(&mut used);
    declared
}
