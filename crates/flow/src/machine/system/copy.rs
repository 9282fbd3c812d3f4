//! A member's nodes and edges, in the terms of the whole graph.

use oclave_model::ir::{Expr, ExprKind, Place, Variable};

use super::members::Member;
use crate::builder::Builder;
use crate::vag::*;

/// Each member's guards in words get numbers of their own.
const PROPOSITIONS_PER_MEMBER: u32 = 1 << 20;

/// The member under test keeps all its numbers.
pub(super) struct Renaming<'a> {
    object: &'a Expr,
    number: u32,
    /// What is added to each of its slots but the first, and to each of its registers.
    slots: u32,
    registers: u32,
}

impl<'a> Renaming<'a> {
    pub(super) fn new(
        builder: &mut Builder,
        Member { vag, object, .. }: &'a Member<'a>,
        number: usize,
    ) -> Self {
        if number == 0 {
            return Self { object, number: 0, slots: 0, registers: 0 };
        }
        let (slots, registers) =
            (builder.vag().variables.len() as u32 - 1, builder.vag().registers);
        vag.variables[1..]
            .iter()
            .for_each(|it| _ = builder.variable(it.name.clone(), it.declared.clone()));
        (0..vag.registers).for_each(|_| _ = builder.register());
        let (shape, lasting) = (builder.shape_mut(), vag.lasting_variables());
        let passing = (1..vag.variables.len()).filter(|slot| !lasting.contains(slot));
        shape.arguments.extend(passing.map(|slot| slot as u32 + slots));
        shape.queues.extend(vag.shape.queues.iter().map(|slot| slot + slots));
        Self { object, number: number as u32, slots, registers }
    }

    pub(super) fn variable(&self, variable: &Variable) -> Variable {
        Variable { slot: variable.slot + self.slots, name: variable.name.clone() }
    }

    pub(super) fn edge(&self, edge: &Edge) -> Edge {
        let mut edge = edge.clone();
        edge.element.take_if(|_| self.number > 0);
        if let Guard::Assumed(assumption) = &mut edge.guard {
            assumption
                .implies
                .iter_mut()
                .for_each(|(it, _)| it.0 += self.number * PROPOSITIONS_PER_MEMBER);
        }
        edge
    }

    /// Without its exits.
    pub(super) fn node(&self, node: &Node) -> Node {
        let mut node = Node { exits: Vec::new(), ..node.clone() };
        if self.number == 0 {
            return node;
        }
        node.element = None;
        match &mut node.kind {
            NodeKind::Decision(guard) => self.expression(guard),
            NodeKind::Switch(register) => register.0 += self.registers,
            _ => {}
        }
        node.conditions.iter_mut().for_each(|condition| self.expression(&mut condition.test));
        node.effect
            .retain(|action| !matches!(action, Action::EnterState(_) | Action::LeaveState(_)));
        node.control.iter_mut().chain(&mut node.effect).for_each(|action| self.action(action));
        node
    }

    fn action(&self, action: &mut Action) {
        match action {
            Action::Assign(place, value) => {
                self.expression(value);
                match place {
                    Place::Variable(variable, _) => variable.slot += self.slots,
                    Place::Property { object, .. } => {
                        object.iter_mut().for_each(|it| self.expression(it))
                    }
                }
            }
            Action::Call(Call { receiver, arguments, .. }) => {
                arguments.iter_mut().chain([receiver]).for_each(|it| self.expression(it))
            }
            Action::Return(Return { result: Some(variable), .. }) | Action::Create(variable, _) => {
                variable.slot += self.slots
            }
            Action::SetRegister(register, _) => register.0 += self.registers,
            // No machine has any other action that names a slot or a register.
            _ => {}
        }
    }

    fn expression(&self, expr: &mut Expr) {
        match &mut expr.kind {
            ExprKind::Variable(variable) if variable.slot == 0 => *expr = self.object.clone(),
            ExprKind::Variable(variable) => variable.slot += self.slots,
            _ => expr.for_each_child_mut(|child| self.expression(child)),
        }
    }
}
