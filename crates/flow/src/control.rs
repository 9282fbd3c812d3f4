//! The finite part of a run's state, which is all that a sketch has.

use crate::{Action, Edge, Guard, Proposition, Register, Vag};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Control {
    registers: Vec<u32>,
    /// The guards in words that have been given a value, sorted.
    remembered: Vec<(Proposition, bool)>,
}

impl Control {
    pub fn new(vag: &Vag) -> Self {
        Self { registers: vec![0; vag.registers as usize], remembered: Vec::new() }
    }

    pub fn read(&self, register: Register) -> usize {
        self.registers[register.0 as usize] as usize
    }

    /// Ignores the actions that concern objects and variables.
    pub fn perform(&mut self, action: &Action) {
        match *action {
            Action::SetRegister(register, value) => self.registers[register.0 as usize] = value,
            Action::CopyRegister { to, from } => {
                self.registers[to.0 as usize] = self.registers[from.0 as usize]
            }
            Action::Forget => self.remembered.clear(),
            _ => {}
        }
    }

    /// Whether an exit agrees with what has been assumed so far.
    pub fn admits(&self, exit: &Edge) -> bool {
        implied(exit).iter().all(|&(proposition, value)| {
            self.remembered.binary_search(&(proposition, !value)).is_err()
        })
    }

    pub fn take(&mut self, exit: &Edge) {
        for claim in implied(exit) {
            if let Err(place) = self.remembered.binary_search(claim) {
                self.remembered.insert(place, *claim);
            }
        }
    }
}

fn implied(exit: &Edge) -> &[(Proposition, bool)] {
    match &exit.guard {
        Guard::Assumed(assumption) => &assumption.implies,
        _ => &[],
    }
}
