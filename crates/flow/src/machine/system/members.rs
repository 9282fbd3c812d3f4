//! The objects whose machines run beside the one under test.

use itertools::Itertools;
use oclave_model::ir::{Builtin, Classes, Expr, ExprKind, Place};
use oclave_model::{Db, SourceFile, scope};

use crate::lower::machine_of;
use crate::vag::{Action, Blame, Call, Condition, Vag};

/// Each one's states multiply those of the others.
const MEMBER_LIMIT: usize = 16;

pub(super) struct Member<'a> {
    pub(super) vag: &'a Vag,
    /// Its object, as the one under test navigates to it.
    pub(super) object: Expr,
    /// Every way to it that is known to lead nowhere else.
    pub(super) names: Vec<Expr>,
}

impl<'a> Member<'a> {
    fn new(vag: &'a Vag, object: Expr) -> Self {
        Self { vag, names: vec![object.clone()], object }
    }
}

pub(super) struct Members<'a> {
    /// The first is the one under test.
    pub(super) all: Vec<Member<'a>>,
    /// How their objects must be linked.
    pub(super) premises: Vec<Condition>,
}

impl<'a> Members<'a> {
    /// Each role that the machine under test signals leads to a member of its own. Another machine's role
    /// leads to a member that is already there, if there is one of its class.
    pub(super) fn find(db: &'a dyn Db, file: SourceFile, own: &'a Vag) -> Option<Self> {
        let (subject, classes) = (own.variables.first()?, scope(db, file));
        let object = Expr::variable(0, "self", subject.declared.ty.clone());
        let mut members = Self { all: vec![Member::new(own, object)], premises: Vec::new() };
        let mut next = 0;
        while let Some(&Member { vag, ref object, .. }) = members.all.get(next) {
            let receivers = signals(vag)
                .filter(|call| is_lasting_path(&call.receiver, vag))
                .filter_map(|call| {
                    let machine = machine_of(db, file, call.receiver.ty.class()?)?;
                    let listens = machine
                        .shape
                        .events
                        .iter()
                        .any(|&it| machine.parameters_of(it, call.operation).is_some());
                    listens.then(|| Member::new(machine, call.receiver.with_self(object)))
                });
            for receiver in receivers.unique_by(|it| it.object.clone()).collect_vec() {
                members.admit(receiver, next == 0, &classes);
            }
            next += 1;
        }
        Some(members).filter(|members| members.all.len() > 1)
    }

    fn admit(&mut self, receiver: Member<'a>, is_distinct: bool, classes: &dyn Classes) {
        let alike = self.all.iter().filter(|it| it.object.ty == receiver.object.ty);
        let is_same = alike
            .map(|it| Expr::test(Builtin::Equal, [receiver.object.clone(), it.object.clone()]));
        let is_known = is_same.reduce(|one, other| Expr::test(Builtin::Or, [one, other]));
        let mut require = |test: Expr| {
            let words = format!("`{}`", test.display(classes)).into();
            self.premises.push(Condition { words, binding: None, test, blame: Blame::Test });
        };
        match is_known {
            Some(is_known) if !is_distinct => {
                require(is_known);
                let alike = self.all.iter_mut().filter(|it| it.object.ty == receiver.object.ty);
                alike
                    .exactly_one()
                    .into_iter()
                    .for_each(|only| only.names.push(receiver.object.clone()));
            }
            // A timer that never expired would give results that the real system does not.
            _ if self.all.len() == MEMBER_LIMIT || !receiver.vag.shape.timers.is_empty() => {}
            is_known => {
                let is_absent = Expr::test(Builtin::IsUndefined, [receiver.object.clone()]);
                [is_absent]
                    .into_iter()
                    .chain(is_known)
                    .for_each(|it| require(Expr::test(Builtin::Not, [it])));
                self.all.push(receiver);
            }
        }
    }
}

fn signals(vag: &Vag) -> impl Iterator<Item = &Call> {
    let actions =
        vag.graph.node_weights().filter(|node| node.is_signal).flat_map(|node| &node.control);
    actions.filter_map(|action| if let Action::Call(call) = action { Some(call) } else { None })
}

/// Whether it leads from `self` through properties that the machine does not assign.
fn is_lasting_path(receiver: &Expr, vag: &Vag) -> bool {
    let ExprKind::Property { source: Some(source), property, .. } = &receiver.kind else {
        return matches!(&receiver.kind, ExprKind::Variable(it) if it.slot == 0);
    };
    let assigns = |action: &Action| matches!(action, Action::Assign(Place::Property { property: it, .. }, _) if it == property);
    is_lasting_path(source, vag)
        && !vag.graph.node_weights().flat_map(|node| node.actions()).any(assigns)
}
