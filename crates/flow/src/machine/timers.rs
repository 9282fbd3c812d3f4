//! `after(…)`. A variable holds the milliseconds that each timer has left, and a test lets time pass up to
//! the nearest deadline.

use oclave_model::Name;
use oclave_model::ir::{Builtin, Declared, Expr, ExprKind, Literal, Multiplicity, Type, Variable};
use rustc_hash::FxHashMap;

use super::chart::*;
use crate::builder::Builder;
use crate::{Blame, Condition, Node, Stimulus};

#[derive(Default)]
pub(super) struct Timers {
    all: Vec<Timer>,
    /// Transitions that wait equally long in one state share an event.
    events: FxHashMap<(VertexId, Name), EventId>,
}

struct Timer {
    state: VertexId,
    event: EventId,
    delay: Expr,
    /// Null unless it is running.
    left: Variable,
}

impl Timers {
    /// `delay` is in milliseconds, and `words` are the trigger as written.
    pub(super) fn event(
        &mut self,
        builder: &mut Builder,
        chart: &mut Chart,
        state: VertexId,
        (delay, words): (Expr, Name),
    ) -> EventId {
        *self.events.entry((state, words.clone())).or_insert_with(|| {
            let name = &chart.vertices[state].name;
            let declared =
                Declared { multiplicity: Multiplicity::OPTIONAL, ..Declared::plain(Type::Integer) };
            let left = builder.variable(format!("timeLeftIn{name}").into(), declared);
            let expiry = Name::from(format!("{words} expires in {name}"));
            builder.shape_mut().timers.push((left.slot, expiry.clone()));
            let stimulus = Stimulus::Words(expiry);
            chart.events.push(Event::Outside { stimulus, arrival: Box::default() });
            self.all.push(Timer { state, event: chart.events.len() - 1, delay, left });
            chart.events.len() - 1
        })
    }

    pub(super) fn install(&self, builder: &Builder, chart: &mut Chart) {
        for timer in &self.all {
            let expiry = self.expiry(timer, builder, chart);
            if let Event::Outside { arrival, .. } = &mut chart.events[timer.event] {
                **arrival = expiry;
            }
            let state = &mut chart.vertices[timer.state];
            state.entry.push(Node::performing([builder.assign(&timer.left, timer.delay.clone())]));
            state.exit.push(Node::performing([builder.assign(&timer.left, null())]));
        }
    }

    fn expiry(&self, timer: &Timer, builder: &Builder, chart: &Chart) -> Node {
        let passed = builder.read(&timer.left);
        let is_stopped = |left: &Expr| Expr::test(Builtin::IsUndefined, [left.clone()]);
        let may_run_too = |other: &&Timer| {
            let contains = |outer, inner| chart.lineage(inner).any(|it| it == outer);
            other.event != timer.event
                && (contains(timer.state, other.state)
                    || contains(other.state, timer.state)
                    || chart.are_concurrent(&[timer.state, other.state]))
        };
        let mut node = Node::default();
        let mut require = |words: &str, test| {
            node.conditions.push(Condition {
                words: words.into(),
                binding: None,
                test,
                blame: Blame::Test,
            });
        };
        require("this timer is running", Expr::test(Builtin::Not, [is_stopped(&passed)]));
        for other in self.all.iter().filter(may_run_too) {
            let left = builder.read(&other.left);
            let is_later = Expr::test(Builtin::GreaterOrEqual, [left.clone(), passed.clone()]);
            require(
                "no other timer expires first",
                Expr::test(Builtin::Or, [is_stopped(&left), is_later]),
            );
            let less =
                Expr::builtin(Builtin::Subtract, [left.clone(), passed.clone()], Type::Integer);
            let kind = ExprKind::If(Box::new([is_stopped(&left), left, less]));
            node.effect.push(builder.assign(&other.left, Expr { kind, ty: Type::Integer }));
        }
        node.effect.push(builder.assign(&timer.left, null()));
        node
    }
}

fn null() -> Expr {
    Expr::literal(Literal::Null, Type::Void)
}
