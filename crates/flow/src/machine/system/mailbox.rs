//! The signals that are on their way. Registers say which they are, so a search always knows who is next.

use oclave_model::ir::{Builtin, Expr, OperationId, Variable};

use crate::builder::Builder;
use crate::machine::queue::{change, dropping_first, emptying, first, list_of};
use crate::vag::*;

const CAPACITY: usize = 12;

/// A member and the operation that it is sent.
type Signal = (usize, OperationId);

pub(super) struct Mailbox {
    /// The number of the signal in each place, from 1, or else 0.
    places: Vec<Register>,
    length: Register,
    /// Each with its receiver's variable for each parameter, and the list of values that wait for it.
    signals: Vec<(Signal, Vec<(Variable, Variable)>)>,
}

impl Mailbox {
    pub(super) fn new(builder: &mut Builder) -> Self {
        Self {
            places: (0..CAPACITY).map(|_| builder.register()).collect(),
            length: builder.register(),
            signals: Vec::new(),
        }
    }

    pub(super) fn head(&self) -> Register {
        self.places[0]
    }

    pub(super) fn post(
        &mut self,
        builder: &mut Builder,
        at: NodeIndex,
        (member, call): (usize, &Call),
        parameters: Vec<Variable>,
    ) -> NodeIndex {
        let signal = (member, call.operation);
        let number = self.signals.iter().position(|(it, _)| *it == signal).unwrap_or_else(|| {
            let with_list =
                |it: Variable| (it.clone(), list_of(builder, &it.name, builder.read(&it).ty));
            self.signals.push((signal, parameters.into_iter().map(with_list).collect()));
            self.signals.len() - 1
        });
        let cells = self.signals[number].1.iter().zip(&call.arguments);
        let appends: Vec<_> = cells
            .map(|((_, list), it)| change(builder, list, Builtin::Append, [it.clone()]))
            .collect();
        let at = builder.then(at, Node::performing(appends));
        let switch = builder.then(at, Node::new(NodeKind::Switch(self.length), None));
        let fill = |(&place, length): (&Register, u32)| {
            let actions = [
                Action::SetRegister(place, number as u32 + 1),
                Action::SetRegister(self.length, length),
            ];
            builder.then(switch, Node::performing(actions))
        };
        let tails: Vec<_> = self.places.iter().zip(1..).map(fill).collect();
        let words = format!("at most {CAPACITY} signals wait at once").into();
        let conditions = vec![Condition {
            words,
            binding: None,
            test: Expr::boolean(false),
            blame: Blame::Test,
        }];
        builder.then(switch, Node { conditions, ..Node::default() });
        builder.join(tails)
    }

    /// Removes the first signal, whose number must have been read, and gives where that arrives.
    pub(super) fn take(&self, builder: &mut Builder, at: NodeIndex, number: usize) -> NodeIndex {
        let arguments = self.signals[number].1.iter().flat_map(|(parameter, list)| {
            [builder.assign(parameter, first(builder, list)), dropping_first(builder, list)]
        });
        let shifts =
            self.places.windows(2).map(|pair| Action::CopyRegister { to: pair[0], from: pair[1] });
        let last = Action::SetRegister(self.places[CAPACITY - 1], 0);
        let actions: Vec<_> = arguments.chain(shifts).chain([last]).collect();
        let at = builder.then(at, Node::performing(actions));
        let switch = builder.then(at, Node::new(NodeKind::Switch(self.length), None));
        let shorten = |length: u32| {
            builder.then(
                switch,
                Node::performing([Action::SetRegister(self.length, length.saturating_sub(1))]),
            )
        };
        let tails: Vec<_> = (0..=CAPACITY as u32).map(shorten).collect();
        builder.join(tails)
    }

    /// In the order of their numbers.
    pub(super) fn signals(&self) -> Vec<Signal> {
        self.signals.iter().map(|(signal, _)| *signal).collect()
    }

    pub(super) fn setup(&self, builder: &mut Builder) -> Node {
        let lists = self.signals.iter().flat_map(|(_, cells)| cells).map(|(_, list)| list);
        builder.shape_mut().queues.extend(lists.clone().map(|list| list.slot));
        Node::performing(lists.map(|list| emptying(builder, list)).collect::<Vec<_>>())
    }
}
