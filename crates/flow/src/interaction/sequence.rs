//! Walks a sequence diagram's steps.

use oclave_syntax::diagram::sequence::FragmentKind;

use super::Lowering;
use super::cursor::Cursor;
use super::fork::{Arm, Order};
use super::script::{self, Operand, Step};
use crate::words::one_line;

impl Lowering<'_> {
    pub(super) fn steps(&mut self, mut cursors: Vec<Cursor>, steps: &[Step]) -> Vec<Cursor> {
        for step in steps {
            if let Step::Deactivate(activation) = step {
                cursors
                    .iter_mut()
                    .filter(|cursor| !cursor.is_breaking)
                    .for_each(|cursor| self.deactivate(cursor, activation.call));
            } else if let Some(cursor) =
                self.wake(&mut cursors, step.first_send().map(|send| send.from))
            {
                cursors.extend(self.step(cursor, step));
            }
        }
        cursors
    }

    fn step(&mut self, mut cursor: Cursor, step: &Step) -> Vec<Cursor> {
        match step {
            Step::Send(send) if self.is_sketch() => self.sketch_message(&mut cursor, send),
            Step::Send(send) => return self.labelled_message(cursor, send),
            Step::Destroy(who, range) => self.destroy(&mut cursor, *who, *range),
            Step::Remark(words) => self.remark(&mut cursor, words.clone()),
            Step::Reference(label, _) if self.is_sketch() => {
                self.remark(
                    &mut cursor,
                    format!("As described in: {}", one_line(&label.text)).into(),
                );
            }
            Step::Reference(label, range) => return self.reference(cursor, label, *range),
            Step::Fragment(kind, operands) => {
                self.depth += 1;
                let cursors = self.fragment(cursor, *kind, operands);
                self.depth -= 1;
                return cursors;
            }
            Step::Deactivate(_) => {}
        }
        vec![cursor]
    }

    fn fragment(
        &mut self,
        cursor: Cursor,
        kind: FragmentKind,
        operands: &[Operand],
    ) -> Vec<Cursor> {
        let sender = operands
            .iter()
            .find_map(|operand| script::first_send(&operand.steps))
            .map(|send| send.from);
        let reader = self.reader(&cursor, sender);
        let in_order = |this: &mut Self, cursor| {
            operands
                .iter()
                .fold(vec![cursor], |cursors, operand| this.steps(cursors, &operand.steps))
        };
        match kind {
            FragmentKind::Group | FragmentKind::Critical => in_order(self, cursor),
            FragmentKind::Par => {
                self.concurrently(operands.len() > 1, |this| in_order(this, cursor))
            }
            FragmentKind::Loop => {
                self.repeat(cursor, reader, &operands[0].arm(), &mut |this, cursor| {
                    in_order(this, cursor)
                })
            }
            FragmentKind::Alt | FragmentKind::Opt | FragmentKind::Break => {
                let arms: Vec<_> = operands.iter().map(Operand::arm).collect();
                let mut arrivals = self.fork(cursor, reader, &arms, Order::Written).into_iter();
                let mut cursors = Vec::new();
                let before = self.order.position();
                let mut after = before.clone();
                for (operand, arrival) in operands.iter().zip(&mut arrivals) {
                    self.order.also_after(&before);
                    cursors.extend(self.steps(vec![arrival], &operand.steps));
                    after.extend(self.order.position());
                }
                self.order.also_after(&after);
                if kind == FragmentKind::Break {
                    cursors.iter_mut().for_each(|cursor| cursor.is_breaking = true);
                }
                cursors.extend(arrivals);
                cursors
            }
        }
    }
}

impl Operand {
    fn arm(&self) -> Arm {
        let first_message = script::first_send(&self.steps).map(|send| send.label.text.clone());
        Arm { range: self.header, statement: self.header, guard: self.guard.clone(), first_message }
    }
}
