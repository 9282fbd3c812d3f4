//! The statements of the current syntax. `at` is `None` where the flow has ended.

use oclave_model::{Code, Diagnostic, Name, TextRange};
use oclave_syntax::diagram::Text;
use oclave_syntax::diagram::activity::{Branch, Choice, Loop, Parallel, Statement, StatementKind};

use super::Lowering;
use super::sense::{constant, is_else};
use super::steps::{Way, first_sense, words_of};
use crate::NodeIndex;
use crate::words::{UNLABELLED, one_line};

type At = Option<NodeIndex>;

/// The paths of one branch of a fork that never reach its join.
#[derive(Default)]
pub(super) struct BranchEnds {
    /// By `stop`, which ends the other branches too.
    stopped: Vec<NodeIndex>,
    ended: Vec<NodeIndex>,
}

impl Lowering<'_> {
    pub(super) fn flows(&mut self, statements: &[Statement]) {
        let entry = self.entry();
        self.block(Some(entry), statements);
        for name in std::mem::take(&mut self.gotos) {
            if !self.places[&name.text].1 && !self.source.parsed.is_incomplete {
                let message = format!("there is no label `{}`, so the flow ends here", name.text);
                let found = Diagnostic::warning(Code::UnknownName, name.range, message);
                let help = format!("Write `label {}` where the flow goes on.", name.text);
                self.builder.sink.report(found.with_help(help));
            }
        }
    }

    fn block(&mut self, mut at: At, statements: &[Statement]) -> At {
        for (index, statement) in statements.iter().enumerate() {
            let next = statements[index + 1..].iter().find(|next| !is_decoration(next));
            let is_jump = next.is_some_and(|next| next.kind == StatementKind::Detach);
            at = self.after_detach(at, statement);
            at = match &statement.kind {
                StatementKind::Connector(name) if is_jump && at.is_some() => {
                    self.goto(at, &connector(name))
                }
                _ => self.statement(at, statement),
            };
        }
        at
    }

    /// What follows `detach` is drawn as a flow of its own.
    fn after_detach(&mut self, at: At, statement: &Statement) -> At {
        if is_decoration(statement) || matches!(statement.kind, StatementKind::Group { .. }) {
            return at;
        }
        let is_place =
            matches!(statement.kind, StatementKind::Connector(_) | StatementKind::Label(_));
        let was_detached =
            std::mem::replace(&mut self.is_detached, statement.kind == StatementKind::Detach);
        at.or_else(|| (was_detached && !is_place).then(|| self.entry()))
    }

    fn statement(&mut self, at: At, statement: &Statement) -> At {
        match &statement.kind {
            StatementKind::Start => at.or_else(|| Some(self.entry())),
            StatementKind::Stop => {
                self.forks.last_mut()?.stopped.extend(at);
                None
            }
            StatementKind::Break if !self.breaks.is_empty() => {
                self.breaks.last_mut()?.extend(at);
                None
            }
            StatementKind::End | StatementKind::Detach | StatementKind::Break => self.end(at),
            StatementKind::Arrow(label) => Some(self.passage(at?, label)),
            StatementKind::Swimlane(lane) => {
                self.lane = Some(one_line(lane.as_str())).filter(|lane| !lane.is_empty());
                at
            }
            StatementKind::Note(note) => Some(self.remark(at?, *note)),
            StatementKind::Connector(name) => self.place(at, connector(name)),
            StatementKind::Label(name) => self.place(at, name.text.clone()),
            StatementKind::Goto(name) => {
                self.gotos.push(name.clone());
                self.goto(at, &name.text)
            }
            StatementKind::Group { statements, .. } => self.block(at, statements),
            _ => {
                // Unreachable steps are lowered all the same, so that they can be reported.
                let from = at.unwrap_or_else(|| self.junction());
                self.compound(from, statement)
            }
        }
    }

    fn compound(&mut self, at: NodeIndex, statement: &Statement) -> At {
        match &statement.kind {
            StatementKind::Action(action) => {
                Some(self.step(at, &action.label, action.kind, statement.range))
            }
            StatementKind::If(choice) => self.conditional(at, choice),
            StatementKind::Switch { subject, choice } => {
                self.switch(at, subject, choice, statement)
            }
            StatementKind::While(repeated) => self.repeat(at, repeated, true),
            StatementKind::Repeat(repeated) => self.repeat(at, repeated, false),
            StatementKind::Fork(parallel) | StatementKind::Split(parallel) => {
                self.fork(at, parallel)
            }
            _ => Some(at),
        }
    }

    fn end(&mut self, at: At) -> At {
        self.forks.last_mut()?.ended.extend(at);
        None
    }

    fn merge(&mut self, tails: impl IntoIterator<Item = NodeIndex>) -> At {
        let mut tails = tails.into_iter().peekable();
        tails.peek()?;
        Some(self.builder.join(tails))
    }

    fn conditional(&mut self, at: NodeIndex, choice: &Choice) -> At {
        let (mut rest, mut tails) = (Some(at), Vec::new());
        for (index, branch) in choice.branches.iter().enumerate() {
            let mut taken = rest.take();
            if let Some((condition, at)) = branch.condition.as_ref().zip(taken) {
                let other = match choice.branches.get(index + 1) {
                    Some(next) if next.condition.is_none() => Way::new(label_of(next), next.header),
                    next => {
                        Way::new(next.and_then(|next| next.incoming_label.as_ref()), branch.header)
                    }
                };
                let ways = [Way::new(label_of(branch), branch.header), other];
                [taken, rest] = self.either(at, condition, branch.header, &ways).map(Some);
            }
            tails.extend(self.block(taken, &branch.statements));
        }
        self.merge(tails.into_iter().chain(rest))
    }

    fn switch(
        &mut self,
        at: NodeIndex,
        subject: &Text,
        choice: &Choice,
        statement: &Statement,
    ) -> At {
        let cases =
            choice.branches.iter().map(|case| Way::new(case.condition.as_ref(), case.header));
        let ways: Vec<_> = cases.collect();
        if ways.is_empty() {
            return Some(at);
        }
        let header = TextRange::new(statement.range.start(), subject.range.end());
        let cases: Vec<_> =
            choice.branches.iter().map(|case| (case.condition.as_ref(), case.header)).collect();
        let arrivals = self
            .cases(at, subject, &cases)
            .unwrap_or_else(|| self.decide(at, &words_of(subject), header, &ways));
        let cases = choice.branches.iter().zip(arrivals);
        let tails: Vec<_> =
            cases.filter_map(|(case, at)| self.block(Some(at), &case.statements)).collect();
        self.merge(tails)
    }

    fn repeat(&mut self, at: NodeIndex, repeated: &Loop, tests_first: bool) -> At {
        let head = self.builder.join([at]);
        self.breaks.push(Vec::new());
        let (mut at, mut exit) = (Some(head), None);
        if tests_first {
            (at, exit) = self.loop_test(head, repeated);
        }
        at = self.block(at, &repeated.statements);
        if let Some(tail) = at.filter(|_| !tests_first) {
            (at, exit) = self.loop_test(tail, repeated);
        }
        if let Some(backward) = &repeated.backward {
            at = self.statement(at, backward);
        }
        let breaks = self.breaks.pop().unwrap_or_default();
        match at {
            // Branches run one after another, so an endless one gets a single round.
            Some(_) if exit.is_none() && breaks.is_empty() && !self.forks.is_empty() => {
                return self.end(at);
            }
            Some(at) => self.go_round(at, head),
            None => {}
        }
        self.merge(exit.into_iter().chain(breaks))
    }

    /// Gives the way round and the way out.
    fn loop_test(&mut self, at: NodeIndex, repeated: &Loop) -> (At, At) {
        let question = repeated.condition.as_ref().map(words_of).unwrap_or_default();
        let ways = [&repeated.continue_label, &repeated.exit_label];
        let mut ways = ways.map(|label| Way::new(label.as_ref(), repeated.header));
        match constant(&question).map(|value| value == first_sense(&ways[0], &ways[1])) {
            Some(true) => return (Some(at), None),
            Some(false) => return (None, Some(at)),
            None => {}
        }
        if question.is_empty() && ways.iter().all(|way| is_else(&way.label)) {
            ways[0].label = format!("{UNLABELLED} another round is taken");
        }
        let condition = repeated.condition.clone().unwrap_or_default();
        self.either(at, &condition, repeated.header, &ways).map(Some).into()
    }

    /// Runs the branches one after another, which is one of the orders that they allow.
    fn fork(&mut self, at: NodeIndex, parallel: &Parallel) -> At {
        let (mut at, mut is_joined) = (Some(at), parallel.branches.is_empty());
        for branch in &parallel.branches {
            self.forks.push(BranchEnds::default());
            let tail = self.block(at, branch);
            let BranchEnds { stopped, ended } = self.forks.pop().unwrap_or_default();
            is_joined |= tail.is_some();
            // A branch that always stops may be the last to run.
            let stopped = stopped.into_iter().filter(|_| tail.is_none());
            at = self.merge(tail.into_iter().chain(ended).chain(stopped));
        }
        if is_joined { at } else { self.end(at) }
    }

    fn place(&mut self, at: At, name: Name) -> At {
        let (fresh, is_connector) = (self.junction(), name.starts_with('('));
        let (place, is_continued) = self.places.entry(name).or_insert((fresh, false));
        let place = *place;
        if std::mem::replace(is_continued, true) {
            return at.or_else(|| Some(self.entry()));
        }
        match at {
            Some(at) => self.jump(at, place),
            // A connector that nothing has jumped to starts a flow that comes from another diagram.
            None if place == fresh && is_connector => self.entries.push(place),
            None => {}
        }
        Some(place)
    }

    fn goto(&mut self, at: At, name: &Name) -> At {
        let fresh = self.junction();
        match *self.places.entry(name.clone()).or_insert((fresh, false)) {
            (place, true) => self.go_round(at?, place),
            (place, false) => self.jump(at?, place),
        }
        None
    }
}

/// Connectors and labels have names of their own.
fn connector(name: &Text) -> Name {
    format!("({})", name.text).into()
}

fn is_decoration(statement: &Statement) -> bool {
    matches!(
        statement.kind,
        StatementKind::Note(_) | StatementKind::Arrow(_) | StatementKind::Swimlane(_)
    )
}

/// `then (yes)`, or `-> yes;` as the first line.
fn label_of(branch: &Branch) -> Option<&Text> {
    match branch.statements.first().map(|first| &first.kind) {
        Some(StatementKind::Arrow(label)) => branch.label.as_ref().or(Some(label)),
        _ => branch.label.as_ref(),
    }
}
