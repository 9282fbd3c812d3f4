//! From the solver's answer to a script that the evaluator can replay.

use oclave_eval::run::{Move, Operand, Script};
use oclave_flow::{EdgeIndex, Vag};

use super::Walk;
use crate::{Observation, Symbolic, Term, Witness};

#[derive(Clone, Copy)]
pub(super) enum Tag {
    Subject,
    /// The target or an argument of the latest exit's call.
    Operand,
    Input,
    Witness,
    Exit(EdgeIndex),
}

const SUBJECT: usize = 0;
const OPERAND: usize = 1;
const INPUT: usize = 2;
const WITNESS: usize = 3;
const FIRST_EXIT: usize = 4;

impl Walk<'_, '_> {
    pub(super) fn observe(&mut self, tag: Tag, guard: Term, value: Symbolic) {
        let tag = match tag {
            Tag::Subject => SUBJECT,
            Tag::Operand => OPERAND,
            Tag::Input => INPUT,
            Tag::Witness => WITNESS,
            Tag::Exit(exit) => FIRST_EXIT + exit.index(),
        };
        self.runs.observations.push(Observation { tag, guard, value });
    }
}

/// `witness` answers a question that was posed with the observations of [`super::Runs`].
pub fn script_of(vag: &Vag, witness: &Witness) -> Script {
    let mut script = Script { configuration: witness.configuration.clone(), ..Script::default() };
    for (position, (tag, value)) in witness.values.iter().enumerate() {
        match *tag {
            SUBJECT => script.subject = value.clone(),
            OPERAND => {}
            INPUT => script.inputs.push(Operand::Known(value.clone())),
            WITNESS => script.witnesses.push(Operand::Known(value.clone())),
            exit => {
                let operands =
                    witness.values[position + 1..].iter().map(|(_, value)| value.clone());
                script.moves.extend(Move::taking(vag, EdgeIndex::new(exit - FIRST_EXIT), operands));
            }
        }
    }
    script
}
