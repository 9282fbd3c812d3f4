//! Checks the labels of a machine that has a context class.

use oclave_model::check::Named;
use oclave_model::ir::{Builtin, Expr, ExprKind, OperationId, Type};
use oclave_model::{Name, TextRange};
use oclave_syntax::diagram::Text;
use oclave_syntax::ocl::{self, ActionKind, GuardKind, TriggerKind};
use rustc_hash::FxHashMap;

use super::Labels;
use super::chart::*;
use super::queue::Queue;
use super::timers::Timers;
use crate::actions::{Actions, refuse, tree_of};
use crate::builder::Builder;
use crate::{Node, Reply};

pub(super) struct Typed<'a> {
    actions: Actions<'a>,
    /// `None` stands for the change event.
    events: FxHashMap<Option<OperationId>, EventId>,
    /// The parameters that every way into a pseudostate brings.
    arriving: FxHashMap<VertexId, Vec<Named>>,
    queue: Queue,
    timers: Timers,
    first_timer: Option<TextRange>,
}

impl Labels for Typed<'_> {
    fn behaviour(&mut self, builder: &mut Builder, chart: &mut Chart, text: &Text) -> Vec<Node> {
        self.actions.names.clear();
        let actions = tree_of(builder, ocl::parse_actions(&text.text, text.range.start()));
        self.effect(builder, chart, &actions)
    }

    fn transition(&mut self, builder: &mut Builder, chart: &mut Chart, id: TransitionId) {
        let Transition { source, target, ref text, .. } = chart.transitions[id];
        let parse = |text: &Text| ocl::parse_transition(&text.text, text.range.start());
        let label = text.as_ref().map(|text| tree_of(builder, parse(text))).unwrap_or_default();
        self.actions.names = self.arriving.get(&source).cloned().unwrap_or_default();
        let mut guard = match &label.triggers[..] {
            [first, ..] if !chart.vertices[source].is_state() => {
                let help = "Put it on the transition that leaves a state; here, write only `[guard] / action`.";
                refuse(
                    builder,
                    first.range,
                    "only a transition that leaves a state can have a trigger",
                    help,
                );
                Test::Always
            }
            triggers => self.triggers(builder, chart, id, triggers),
        };
        if let Some(written) = &label.guard {
            guard = self.guard(builder, written, guard);
        }
        let mut effect = self.effect(builder, chart, &label.actions);
        if label.defers {
            effect.extend(self.deferral(builder, chart, id));
        }
        let transition = &mut chart.transitions[id];
        (transition.guard, transition.effect, transition.defers) = (guard, effect, label.defers);
        if !chart.vertices[target].is_state() {
            let names = &self.actions.names;
            self.arriving
                .entry(target)
                .or_insert_with(|| names.clone())
                .retain(|it| is_among(it, names));
        }
    }

    fn finish(&mut self, builder: &mut Builder, chart: &mut Chart) {
        self.queue.install(builder, chart);
        self.timers.install(builder, chart);
        if let Some(timer) = self.first_timer.filter(|_| self.actions.reads_clock()) {
            let message = "`after` does not advance `now`, which this model reads";
            refuse(builder, timer, message, "Use one of them, or count time in an attribute.");
        }
    }
}

fn is_among(named: &Named, names: &[Named]) -> bool {
    names.iter().any(|other| other.name == named.name && other.value == named.value)
}

impl<'a> Typed<'a> {
    pub(super) fn new(actions: Actions<'a>) -> Self {
        Self {
            actions,
            events: FxHashMap::default(),
            arriving: FxHashMap::default(),
            queue: Queue::default(),
            timers: Timers::default(),
            first_timer: None,
        }
    }

    /// Gives the condition of a `when`. With several triggers, no parameter has a name.
    fn triggers(
        &mut self,
        builder: &mut Builder,
        chart: &mut Chart,
        id: TransitionId,
        triggers: &[ocl::Trigger],
    ) -> Test {
        let mut test = Test::Always;
        for trigger in triggers {
            let operation = match &trigger.kind {
                TriggerKind::Event { name, parameters } => {
                    match self.actions.event(builder, name, parameters) {
                        Some((operation, names)) => {
                            self.actions
                                .names
                                .extend(names.into_iter().filter(|_| triggers.len() == 1));
                            Some(operation)
                        }
                        None => {
                            let unknown = |it: &ocl::Declaration| Named {
                                name: it.name.text.clone(),
                                value: Expr::ERROR,
                                symbol: None,
                            };
                            self.actions.names.extend(parameters.iter().map(unknown));
                            None
                        }
                    }
                }
                TriggerKind::When(condition) if triggers.len() == 1 => {
                    let holds = self.actions.check(builder, condition, Some(&Type::Boolean));
                    test = Test::Holds(holds, self.actions.words(condition.range), condition.range);
                    None
                }
                TriggerKind::When(_) => {
                    refuse(
                        builder,
                        trigger.range,
                        "`when` must be the only trigger",
                        "Draw a transition for each.",
                    );
                    None
                }
                TriggerKind::After { amount, unit } => {
                    let amount = self.actions.check(builder, amount, Some(&Type::Integer));
                    let delay = Expr::builtin(
                        Builtin::Multiply,
                        [amount, Expr::integer(*unit)],
                        Type::Integer,
                    );
                    let (state, words) =
                        (chart.transitions[id].source, self.actions.words(trigger.range));
                    let event = self.timers.event(builder, chart, state, (delay, words));
                    chart.transitions[id].events.push(event);
                    self.first_timer.get_or_insert(trigger.range);
                    continue;
                }
                TriggerKind::Broken => None,
            };
            let event = self.event(builder, chart, operation);
            chart.transitions[id].events.push(event);
        }
        test
    }

    fn event(
        &mut self,
        builder: &mut Builder,
        chart: &mut Chart,
        operation: Option<OperationId>,
    ) -> EventId {
        *self.events.entry(operation).or_insert_with(|| {
            chart.events.push(operation.map_or(Event::Change, |operation| {
                let (stimulus, arrival) = self.actions.arrival(builder, operation);
                chart.departure = Some(Actions::departure(Reply::Unstated));
                Event::Outside { stimulus, arrival: Box::new(arrival) }
            }));
            chart.events.len() - 1
        })
    }

    /// `trigger` is the condition of a `when`, which must hold too.
    fn guard(&mut self, builder: &mut Builder, guard: &ocl::Guard, trigger: Test) -> Test {
        let words = self.actions.words(guard.range);
        let refused = |builder: &mut Builder, range: TextRange| {
            refuse(builder, range, "this cannot be the guard here", "Write a Boolean expression.");
            Test::Holds(Expr::ERROR, Name::default(), range)
        };
        match (&guard.kind, trigger) {
            (GuardKind::Expression(test), trigger) => {
                let test = self.actions.check(builder, test, Some(&Type::Boolean));
                match trigger {
                    Test::Holds(first, first_words, _) => {
                        let words = format!("({first_words}) and ({words})").into();
                        Test::Holds(Expr::test(Builtin::And, [first, test]), words, guard.range)
                    }
                    _ => Test::Holds(test, words, guard.range),
                }
            }
            (GuardKind::Else, Test::Always) => Test::Else,
            (GuardKind::Quoted(words), Test::Always) => Test::Words(words.clone(), guard.range),
            _ => refused(builder, guard.range),
        }
    }

    fn effect(
        &mut self,
        builder: &mut Builder,
        chart: &mut Chart,
        actions: &[ocl::Action],
    ) -> Vec<Node> {
        let mut nodes = Vec::new();
        for action in actions {
            let node = self.actions.lower(builder, action);
            let to_itself = match (&action.kind, node.control.first()) {
                (ActionKind::Send { .. }, Some(crate::Action::Call(call))) => Some(call).filter(
                    |call| matches!(&call.receiver.kind, ExprKind::Variable(it) if it.slot == 0),
                ),
                _ => None,
            };
            nodes.push(match to_itself {
                Some(call) => {
                    let event = self.event(builder, chart, Some(call.operation));
                    let inputs = self.actions.inputs(builder, call.operation).to_vec();
                    self.queue.send(builder, (event, &inputs), call.arguments.clone())
                }
                None => Node { is_signal: matches!(action.kind, ActionKind::Send { .. }), ..node },
            });
        }
        nodes
    }

    fn deferral(&mut self, builder: &mut Builder, chart: &Chart, id: TransitionId) -> Option<Node> {
        let transition = &chart.transitions[id];
        match (&transition.events[..], transition.is_internal) {
            (&[event], true) => {
                let Event::Outside { stimulus: crate::Stimulus::Call { parameters, .. }, .. } =
                    &chart.events[event]
                else {
                    return None;
                };
                Some(self.queue.defer(builder, (event, parameters)))
            }
            _ => {
                let help = "Write `State : event / defer`, with one line for each event.";
                refuse(builder, transition.range, "only a state can defer an event", help);
                None
            }
        }
    }
}
