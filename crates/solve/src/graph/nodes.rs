//! What one node does to the runs that pass it.

use oclave_eval::run::Cause;
use oclave_eval::{Value, is_data_type};
use oclave_flow::{Action, Assumption, Guard, Kind, Node, NodeIndex, NodeKind, Stimulus};
use oclave_model::ir::{Builtin, Expr, ExprKind, Place};

use super::witness::Tag;
use super::{Arrival, Walk};
use crate::{Run, Sort, Symbolic, Term};

impl Walk<'_, '_> {
    /// All that a node does before a run leaves it.
    pub(super) fn enter(&mut self, index: NodeIndex, here: &mut Arrival) {
        let (node, guard, terms) = (&self.vag.graph[index], here.guard, self.encoder.terms);
        here.element = node.element.or(here.element);
        for condition in &node.conditions {
            if let Some((variable, object)) = &condition.binding {
                let object = self.value(guard, object);
                self.set(guard, variable.slot, &object);
            }
            let test = self.value(guard, &condition.test);
            self.check((guard, here.element), condition.blame.into(), self.encoder.is_true(&test));
        }
        self.reach(node.element, guard);
        for (goal, test) in self.hold_goals.get(&index).cloned().unwrap_or_default() {
            let test = self.value(guard, test);
            self.meet(goal, terms.and(guard, self.encoder.is_true(&test)));
        }
        node.actions().for_each(|action| self.perform(action, here));
        if let Some((rest, _)) = node.loop_source() {
            here.rounds.retain(|(slot, _)| *slot != rest.slot);
        }
        if node.kind == NodeKind::Wait || node.exits.is_empty() && !node.is_dead_end() {
            self.settle(here);
        }
    }

    /// Gives the condition under which a run takes each exit.
    pub(super) fn visit(&mut self, index: NodeIndex, here: &mut Arrival) -> Vec<Term> {
        self.enter(index, here);
        let (node, guard, terms) = (&self.vag.graph[index], here.guard, self.encoder.terms);
        match &node.kind {
            NodeKind::Decision(test) => {
                let holds = self.decide(test, here);
                vec![terms.and(guard, holds), terms.and_not(guard, holds)]
            }
            NodeKind::Switch(register) => {
                let value = self.registers[register.0 as usize];
                (0..node.exits.len())
                    .map(|exit| terms.and(guard, terms.equal(value, terms.integer(exit))))
                    .collect()
            }
            NodeKind::Choice | NodeKind::Wait => self.pick(node, here),
            NodeKind::Junction | NodeKind::Loop(_) | NodeKind::Message => {
                vec![guard; node.exits.len()]
            }
        }
    }

    fn decide(&mut self, test: &Expr, here: &Arrival) -> Term {
        if let ExprKind::Builtin(Builtin::NotEmpty, source) = &test.kind
            && let ExprKind::Variable(rest) = &source[0].kind
            && let Some((_, round)) = here.rounds.iter().find(|(slot, _)| *slot == rest.slot)
        {
            return self.guarded(here.guard, |encoder, frame| {
                encoder.element_at(&frame[rest.slot as usize], *round).0
            });
        }
        let value = self.value(here.guard, test);
        self.check((here.guard, here.element), Cause::Undefined, self.encoder.is_defined(&value));
        self.encoder.is_true(&value)
    }

    /// Where a value is open, the code is free to choose one that keeps the invariants.
    fn settle(&mut self, here: &Arrival) {
        let (terms, state) = (self.encoder.terms, self.state);
        for (rule, holds) in self.guarded(here.guard, |encoder, _| encoder.rules(state)) {
            self.check(
                (terms.and(here.guard, self.has_open_property), None),
                Cause::Test(Some(rule)),
                holds,
            );
            self.check(
                (terms.and_not(here.guard, self.has_open_property), None),
                Cause::Broken(rule),
                holds,
            );
        }
    }

    /// A test goes through an interaction to its end, and may leave anything else at any wait.
    pub(super) fn pick(&mut self, node: &Node, here: &Arrival) -> Vec<Term> {
        let terms = self.encoder.terms;
        let may_stop = node.kind == NodeKind::Wait
            && matches!(self.vag.kind, Kind::StateMachine | Kind::Activity);
        let mut rest = here.guard;
        let mut exits = Vec::new();
        for (position, &exit) in node.exits.iter().enumerate() {
            let is_forced = position + 1 == node.exits.len() && !may_stop;
            let is_picked = if is_forced { Term::TRUE } else { terms.variable(Sort::Boolean) };
            let guard = terms.and(rest, is_picked);
            rest = terms.and_not(rest, is_picked);
            self.observe(Tag::Exit(exit), guard, self.encoder.constant(&Value::Null));
            match &self.vag.graph[exit].guard {
                Guard::Assumed(assumption) => self.assume(assumption, guard),
                Guard::Stimulus(Stimulus::Call { target, parameters, .. }) => {
                    self.observe(Tag::Operand, guard, self.frame[target.slot as usize].clone());
                    for parameter in parameters {
                        let (declared, state) =
                            (&self.vag.variables[parameter.slot as usize].declared, self.state);
                        let argument = self.guarded(guard, |encoder, _| {
                            encoder.input(&parameter.name, declared, state)
                        });
                        self.set(guard, parameter.slot, &argument);
                        self.observe(Tag::Operand, guard, argument);
                    }
                }
                Guard::Stimulus(Stimulus::Words(_)) | Guard::None => {}
            }
            exits.push(guard);
        }
        exits
    }

    fn assume(&mut self, assumption: &Assumption, guard: Term) {
        let terms = self.encoder.terms;
        for &(proposition, value) in &assumption.implies {
            let opposite =
                self.remembered.get(&(proposition, !value)).copied().unwrap_or(Term::FALSE);
            self.check((guard, None), Cause::Test(None), terms.not(opposite));
            let same = self.remembered.entry((proposition, value)).or_insert(Term::FALSE);
            *same = terms.or(*same, guard);
        }
    }

    fn perform(&mut self, action: &Action, here: &mut Arrival) {
        let (guard, terms) = (here.guard, self.encoder.terms);
        let mut state = self.state;
        match action {
            Action::Assign(place, value) => {
                let value = self.defined(here, value);
                self.assign(here, place, value);
            }
            Action::Call(call) => self.call(call, here),
            Action::Return(back) => self.finish_call(back, here),
            Action::Throw(_) => drop(here.calls.pop()),
            Action::Create(variable, class) => {
                let created =
                    self.guarded(guard, |encoder, _| encoder.create(&mut state, guard, *class));
                self.state = state;
                self.set(guard, variable.slot, &created);
            }
            Action::Destroy(written) => {
                let object = self.value(guard, written);
                written
                    .ty
                    .class()
                    .into_iter()
                    .for_each(|class| self.encoder.destroy(&mut self.state, guard, &object, class));
            }
            Action::Next { element, rest } => {
                let round = here
                    .rounds
                    .extract_if(.., |(slot, _)| *slot == rest.slot)
                    .next()
                    .map_or(0, |(_, round)| round);
                here.rounds.push((rest.slot, round + 1));
                let value = self.guarded(guard, |encoder, frame| {
                    encoder.element_at(&frame[rest.slot as usize], round).1
                });
                self.set(guard, element.slot, &value);
            }
            Action::SetRegister(register, value) => {
                let register = &mut self.registers[register.0 as usize];
                *register = terms.ite(guard, terms.integer(*value), *register);
            }
            Action::CopyRegister { to, from } => {
                let (to, from) = (to.0 as usize, from.0 as usize);
                self.registers[to] = terms.ite(guard, self.registers[from], self.registers[to]);
            }
            Action::Forget => self
                .remembered
                .values_mut()
                .for_each(|assumed| *assumed = terms.and_not(*assumed, guard)),
            Action::EnterState(_) | Action::LeaveState(_) => {}
        }
    }

    fn assign(&mut self, here: &Arrival, place: &Place, value: Symbolic) {
        let guard = here.guard;
        let owner = match place {
            Place::Variable(variable, declared) => {
                let value = self.encoder.fitted(value, declared);
                return self.set(guard, variable.slot, &value);
            }
            Place::Property { object, .. } => object,
        };
        if let Some(owner) = owner {
            let object = self.defined(here, owner);
            if !owner.ty.class().is_some_and(|class| is_data_type(self.encoder.model, class)) {
                self.check(
                    (guard, here.element),
                    Cause::Undefined,
                    self.encoder.is_defined(&object),
                );
            }
        }
        let state = self.state;
        self.state = self.guarded(guard, |encoder, frame| {
            let mut run = Run::new(frame, state, state);
            encoder.assign(guard, place, value, &mut run);
            run.state
        });
    }

    pub(super) fn defined(&mut self, here: &Arrival, expr: &Expr) -> Symbolic {
        let value = self.value(here.guard, expr);
        self.check(
            (here.guard, here.element),
            Cause::Undefined,
            self.encoder.terms.not(self.encoder.is_invalid(&value)),
        );
        value
    }
}
