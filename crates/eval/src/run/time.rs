//! Lets time pass for a state machine's timers.

use oclave_flow::{Guard, Stimulus};

use super::{Cause, Failure, Machine, Observer, Stop};
use crate::{Validator, Value};

/// A timer of no length could start itself for ever.
const EXPIRY_LIMIT: usize = 10_000;

impl Machine<'_> {
    /// Each timer that is due within so many milliseconds expires in its turn.
    pub(super) fn elapse(
        &mut self,
        mut rest: i64,
        validator: &Validator<'_>,
        observer: &mut impl Observer,
    ) -> Result<Stop, Failure> {
        let vag = self.vag;
        for _ in 0..EXPIRY_LIMIT {
            let due = self.open_exits().filter_map(|exit| {
                let Guard::Stimulus(Stimulus::Words(words)) = &vag.graph[exit].guard else {
                    return None;
                };
                let (slot, _) = vag.shape.timers.iter().find(|(_, it)| it == words)?;
                Some((self.frame[*slot as usize].value.as_i64()?, exit))
            });
            let Some((left, exit)) = due.min().filter(|(left, _)| *left <= rest) else {
                for (slot, _) in &vag.shape.timers {
                    if let Value::Integer(left) = &mut self.frame[*slot as usize].value {
                        *left = left.saturating_sub(rest);
                    }
                }
                return Ok(Stop::Wait);
            };
            rest -= left.max(0);
            match self.take(exit, observer)? {
                Stop::Wait => self.settle(validator)?,
                Stop::Choice if rest > 0 => {
                    let message =
                        format!("the diagram needs an `assume` {rest} ms before this time is up");
                    return Err(self.failure(Cause::Test(None), message));
                }
                stop => return Ok(stop),
            }
        }
        Err(self
            .failure(Cause::Limit, format!("more than {EXPIRY_LIMIT} timers expire in this step")))
    }
}
