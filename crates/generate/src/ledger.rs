//! Where a diagram's obligations stand while tests are made.

use oclave_coverage::{Judge, Population, Status};
use oclave_eval::run::Trace;
use oclave_solve::Solver;

use crate::Subject;

pub(crate) struct Ledger<'a> {
    pub(crate) subject: &'a Subject,
    pub(crate) judge: Judge<'a>,
    pub(crate) statuses: Vec<Status>,
    /// Those to make tests for, in order.
    pub(crate) open: Vec<usize>,
}

impl<'a> Ledger<'a> {
    pub(crate) fn settle(&mut self, statuses: impl IntoIterator<Item = (usize, Status)>) {
        statuses.into_iter().for_each(|(obligation, status)| self.statuses[obligation] = status);
        self.open.retain(|&obligation| self.statuses[obligation] == Status::Uncovered);
    }

    /// Closes what the configurations of a passing run meet.
    pub(crate) fn credit(&mut self, trace: &Trace) {
        self.settle(self.judge.met_on_the_way(trace).into_iter().map(|it| (it, Status::Covered)));
    }

    /// Closes what no configuration has, so that no test of a behaviour tries for it.
    pub(crate) fn rule_out(&mut self, solver: &Solver) {
        self.settle(crate::populate::cover(self.subject, solver, &self.open, true).unmet);
    }

    pub(crate) fn wanted(&self) -> impl Iterator<Item = &'a Population> + use<'a> {
        self.subject.populations(&self.open).into_iter().map(|(_, population)| population)
    }
}
