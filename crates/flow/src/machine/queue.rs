//! The events that a machine sends itself or defers, kept in variables of the graph.
//!
//! A list is a sequence of event numbers, with a sequence of values for each parameter of each event.

use std::collections::BTreeMap;
use std::sync::Arc;

use oclave_model::ir::{Builtin, CollectionKind, Declared, Expr, ExprKind, Type, Variable};

use super::chart::{Chart, EventId, Pool, Recall};
use crate::builder::Builder;
use crate::{Action, Node};

/// An event and the variables where its arguments arrive.
type Occurrence<'a> = (EventId, &'a [Variable]);

/// One sequence in both lists.
#[derive(Clone)]
struct Column {
    /// To be handled before the step ends.
    pending: Variable,
    /// To be offered again after the next change of state.
    deferred: Variable,
}

#[derive(Default)]
pub(super) struct Queue {
    numbers: Option<Column>,
    arguments: BTreeMap<EventId, Vec<(Variable, Column)>>,
    has_deferrals: bool,
}

impl Queue {
    pub(super) fn send(
        &mut self,
        builder: &mut Builder,
        event: Occurrence<'_>,
        arguments: Vec<Expr>,
    ) -> Node {
        self.append(builder, event, arguments, |column| &column.pending)
    }

    pub(super) fn defer(&mut self, builder: &mut Builder, event: Occurrence<'_>) -> Node {
        self.has_deferrals = true;
        let arguments = event.1.iter().map(|input| builder.read(input)).collect();
        self.append(builder, event, arguments, |column| &column.deferred)
    }

    fn append(
        &mut self,
        builder: &mut Builder,
        (event, inputs): Occurrence<'_>,
        arguments: Vec<Expr>,
        list: fn(&Column) -> &Variable,
    ) -> Node {
        let numbers =
            self.numbers.get_or_insert_with(|| Column::new(builder, "events", Type::Integer));
        let columns = self.arguments.entry(event).or_insert_with(|| {
            let column = |input: &Variable| {
                let ty = builder.read(input).ty;
                (input.clone(), Column::new(builder, &input.name, ty))
            };
            inputs.iter().map(column).collect()
        });
        let cells = columns.iter().map(|(_, column)| column).zip(arguments);
        let cells = cells.chain([(&*numbers, Expr::integer(event))]);
        let append = |(column, value)| change(builder, list(column), Builtin::Append, [value]);
        Node::performing(cells.map(append).collect::<Vec<_>>())
    }

    /// Tells the chart how to use the lists, if anything is ever put in them.
    pub(super) fn install(&self, builder: &mut Builder, chart: &mut Chart) {
        let Some(numbers) = &self.numbers else { return };
        let columns = self.arguments.values().flatten().map(|(_, column)| column).chain([numbers]);
        builder.shape_mut().queues.extend(columns.clone().map(|column| column.pending.slot));
        let builder = &*builder;
        let lists = columns.clone().flat_map(|column| [&column.pending, &column.deferred]);
        let release =
            columns.filter(|_| self.has_deferrals).flat_map(|Column { pending, deferred }| {
                let both = [builder.read(deferred), builder.read(pending)];
                let both = Expr::builtin(Builtin::Union, both, builder.read(pending).ty);
                [builder.assign(pending, both), emptying(builder, deferred)]
            });
        let recall = |(&event, columns): (&EventId, &Vec<(Variable, Column)>)| {
            let reads = columns
                .iter()
                .map(|(input, it)| builder.assign(input, first(builder, &it.pending)));
            let lists = columns.iter().map(|(_, column)| column).chain([numbers]);
            let take: Vec<_> =
                reads.chain(lists.map(|it| dropping_first(builder, &it.pending))).collect();
            let is_next = Expr::test(
                Builtin::Equal,
                [first(builder, &numbers.pending), Expr::integer(event)],
            );
            Recall { event, is_next, take: Node::performing(take) }
        };
        chart.pool = Some(Pool {
            setup: Node::performing(lists.map(|list| emptying(builder, list)).collect::<Vec<_>>()),
            release: Node::performing(release.collect::<Vec<_>>()),
            is_waiting: Expr::test(Builtin::NotEmpty, [builder.read(&numbers.pending)]),
            recalls: self.arguments.iter().map(recall).collect(),
        });
    }
}

impl Column {
    fn new(builder: &mut Builder, name: &str, element: Type) -> Self {
        let mut list = |kind| list_of(builder, &format!("{kind}_{name}"), element.clone());
        Self { pending: list("pending"), deferred: list("deferred") }
    }
}

pub(super) fn list_of(builder: &mut Builder, name: &str, element: Type) -> Variable {
    let ty = Type::Collection(CollectionKind::Sequence, Arc::new(element));
    builder.variable(name.into(), Declared::plain(ty))
}

pub(super) fn change<const N: usize>(
    builder: &Builder,
    list: &Variable,
    builtin: Builtin,
    arguments: [Expr; N],
) -> Action {
    builder.assign(list, applied(builder, list, builtin, arguments))
}

fn applied<const N: usize>(
    builder: &Builder,
    list: &Variable,
    builtin: Builtin,
    arguments: [Expr; N],
) -> Expr {
    let source = builder.read(list);
    let ty = source.ty.clone();
    Expr::builtin(builtin, [source].into_iter().chain(arguments).collect::<Vec<_>>(), ty)
}

fn empty(builder: &Builder, list: &Variable) -> Expr {
    Expr {
        kind: ExprKind::Collection(CollectionKind::Sequence, Vec::new()),
        ty: builder.read(list).ty,
    }
}

pub(super) fn emptying(builder: &Builder, list: &Variable) -> Action {
    builder.assign(list, empty(builder, list))
}

pub(super) fn first(builder: &Builder, list: &Variable) -> Expr {
    let source = builder.read(list);
    let ty = source.ty.element().clone();
    Expr::builtin(Builtin::First, [source], ty)
}

/// OCL has no empty subsequence.
pub(super) fn dropping_first(builder: &Builder, list: &Variable) -> Action {
    let size = Expr::builtin(Builtin::Size, [builder.read(list)], Type::Integer);
    let is_last = Expr::test(Builtin::Equal, [size.clone(), Expr::integer(1)]);
    let rest = applied(builder, list, Builtin::Slice, [Expr::integer(2), size]);
    let ty = rest.ty.clone();
    builder.assign(
        list,
        Expr { kind: ExprKind::If(Box::new([is_last, empty(builder, list), rest])), ty },
    )
}
