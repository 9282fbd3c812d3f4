//! Conditions, loops and the other blocks of an activity.

use super::ActivityBuilder;
use crate::TextRange;
use crate::diagram::activity::*;
use crate::diagram::lex::{Cursor, Mode};
use crate::diagram::read::fault::{Fault, Outcome};
use crate::diagram::read::reader::{Reader, Shape};
use crate::diagram::statement::{self, Control, Test};

/// A condition may run over this many lines.
const MAX_CONDITION_LINES: usize = 50;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Block {
    If,
    Switch,
    While,
    Repeat,
    Fork,
    Split,
    Group,
}

impl Block {
    /// How it opens and closes.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Block::If => ("`if`", "`endif`"),
            Block::Switch => ("`switch`", "`endswitch`"),
            Block::While => ("`while`", "`endwhile`"),
            Block::Repeat => ("`repeat`", "`repeat while`"),
            Block::Fork => ("`fork`", "`end fork`"),
            Block::Split => ("`split`", "`end split`"),
            Block::Group => ("partition or group", "`}` or `end group`"),
        }
    }
}

pub(super) struct Open {
    block: Block,
    header: TextRange,
    pub(super) kind: StatementKind,
}

impl Open {
    /// Puts `statements` in the latest branch. Gives them back if there is none, as before a first `case`.
    fn fill(&mut self, statements: Vec<Statement>) -> Vec<Statement> {
        match &mut self.kind {
            StatementKind::If(choice) | StatementKind::Switch { choice, .. } => {
                match choice.branches.last_mut() {
                    Some(branch) => branch.statements = statements,
                    None => return statements,
                }
            }
            StatementKind::While(Loop { statements: body, .. })
            | StatementKind::Repeat(Loop { statements: body, .. })
            | StatementKind::Group { statements: body, .. } => *body = statements,
            StatementKind::Fork(parallel) | StatementKind::Split(parallel) => {
                parallel.branches.push(statements)
            }
            _ => return statements,
        }
        Vec::new()
    }

    pub(super) fn as_loop(&mut self) -> Option<&mut Loop> {
        if let StatementKind::While(body) | StatementKind::Repeat(body) = &mut self.kind {
            Some(body)
        } else {
            None
        }
    }
}

fn branch(
    reader: &Reader,
    header: TextRange,
    condition: Option<&str>,
    label: Option<&str>,
) -> Branch {
    let (condition, label) = (condition.map(|it| reader.text(it)), reader.label(label));
    Branch { header, condition, label, incoming_label: None, statements: Vec::new() }
}

pub(super) fn new_loop(reader: &Reader, header: TextRange, test: Option<Test>) -> Loop {
    Loop {
        header,
        condition: reader.label(test.as_ref().map(|test| test.condition)),
        continue_label: reader.label(test.and_then(|test| test.label)),
        exit_label: None,
        statements: Vec::new(),
        backward: None,
        unclosed: false,
    }
}

/// Parses a condition, taking in further lines while its brackets are open.
fn parse_control<'a>(reader: &mut Reader<'a>, text: &'a str) -> Outcome<'a, Control<'a>> {
    let mark = reader.lines.mark();
    let mut parsed = reader.parse(Mode::Control, text);
    let is_open = matches!(parsed, Err(Fault::Malformed { rest, .. }) if rest.starts_with('('));
    if is_open && !Cursor::new(text).eat_any_phrase(&["while", "end while", "switch", "case"]) {
        for _ in 0..MAX_CONDITION_LINES {
            let Some(line) = reader.lines.next() else { break };
            if line.contains(')')
                && let Ok(longer) = reader.parse(Mode::Control, reader.onward(text))
            {
                parsed = Ok(longer);
                break;
            }
        }
    }
    match parsed.inspect_err(|_| reader.lines.reset(mark))? {
        statement::Statement::Control(control) => Ok(control),
        _ => Err(Fault::Unknown),
    }
}

impl<'a> ActivityBuilder {
    pub(super) fn control(
        &mut self,
        reader: &mut Reader<'a>,
        line: &'a str,
        text: &'a str,
    ) -> Outcome<'a> {
        let control = parse_control(reader, text)?;
        if text.len() != line.len() {
            reader.shape = Shape::Line;
        }
        let header = reader.range_onward(line);
        let choice = |branches| Choice { branches, unclosed: false };
        match control {
            Control::If(test) => {
                let branches = vec![branch(reader, header, Some(test.condition), test.label)];
                self.enter(reader, line, Block::If, StatementKind::If(choice(branches)))
            }
            Control::ElseIf { incoming, test } => {
                let next = Branch {
                    incoming_label: reader.label(incoming),
                    ..branch(reader, header, Some(test.condition), test.label)
                };
                self.divide(reader, Block::If, Some(next))
            }
            Control::Else(label) => {
                self.divide(reader, Block::If, Some(branch(reader, header, None, label)))
            }
            Control::Switch(subject) => {
                let kind = StatementKind::Switch {
                    subject: reader.text(subject),
                    choice: choice(Vec::new()),
                };
                self.enter(reader, line, Block::Switch, kind)
            }
            Control::Case(value) => {
                self.divide(reader, Block::Switch, Some(branch(reader, header, Some(value), None)))
            }
            Control::While(test) => self.enter(
                reader,
                line,
                Block::While,
                StatementKind::While(new_loop(reader, header, Some(test))),
            ),
            Control::EndWhile(label) => {
                let label = reader.label(label);
                self.end(reader, Block::While, |open| {
                    open.as_loop().into_iter().for_each(|body| body.exit_label = label.clone())
                })
            }
            Control::RepeatWhile { condition, label, exit } => {
                let labels = [condition, label, exit].map(|part| reader.label(part));
                self.end(reader, Block::Repeat, |open| {
                    if let Some(body) = open.as_loop() {
                        body.header = header;
                        [body.condition, body.continue_label, body.exit_label] = labels;
                    }
                })
            }
        }
    }

    pub(super) fn enter(
        &mut self,
        reader: &mut Reader<'a>,
        line: &'a str,
        block: Block,
        kind: StatementKind,
    ) -> Outcome<'a> {
        self.nest.enter(reader, Open { block, header: reader.range(line), kind })
    }

    /// Makes the nearest `block` the innermost. The inner outcome says whether others had to be closed for that.
    fn reach(&mut self, reader: &Reader<'a>, block: Block) -> Outcome<'a, Outcome<'a>> {
        let distance = self
            .nest
            .blocks()
            .position(|open| open.block == block)
            .ok_or_else(|| Fault::stray(block.words().0))?;
        let inner =
            self.nest.blocks().next().filter(|_| distance > 0).map(|open| open.block.words());
        for _ in 0..distance {
            self.close(reader, true);
        }
        Ok(inner.map_or(Ok(()), |(opener, closer)| {
            Err(Fault::misplaced(
                format!("the {opener} above is still open"),
                format!("Add {closer} before this line."),
            ))
        }))
    }

    pub(super) fn divide(
        &mut self,
        reader: &mut Reader<'a>,
        block: Block,
        next: Option<Branch>,
    ) -> Outcome<'a> {
        let mut outcome = self.reach(reader, block)?;
        reader.divides = true;
        if let Some((open, statements)) = self.nest.divide() {
            let unplaced = open.fill(statements);
            if let StatementKind::If(choice) | StatementKind::Switch { choice, .. } = &mut open.kind
            {
                if choice.branches.last().is_some_and(|branch| branch.condition.is_none()) {
                    outcome = Err(Fault::misplaced(
                        "this `if` already has its `else`",
                        "Look for a missing `if` or `endif` above.",
                    ));
                }
                choice.branches.extend(next);
            }
            self.nest.statements = unplaced;
        }
        outcome
    }

    pub(super) fn end(
        &mut self,
        reader: &Reader<'a>,
        block: Block,
        complete: impl FnOnce(&mut Open),
    ) -> Outcome<'a> {
        let outcome = self.reach(reader, block)?;
        if let Some(open) = self.nest.blocks().next() {
            complete(open);
        }
        self.close(reader, false);
        outcome
    }

    pub(super) fn close(&mut self, reader: &Reader<'a>, is_unclosed: bool) -> Option<()> {
        let (mut open, statements) = self.nest.leave()?;
        self.nest.statements.extend(open.fill(statements));
        if let StatementKind::If(Choice { unclosed, .. })
        | StatementKind::Switch { choice: Choice { unclosed, .. }, .. }
        | StatementKind::While(Loop { unclosed, .. })
        | StatementKind::Repeat(Loop { unclosed, .. })
        | StatementKind::Fork(Parallel { unclosed, .. })
        | StatementKind::Split(Parallel { unclosed, .. })
        | StatementKind::Group { unclosed, .. } = &mut open.kind
        {
            *unclosed = is_unclosed;
        }
        self.nest
            .statements
            .push(Statement { range: reader.range_since(open.header), kind: open.kind });
        Some(())
    }
}
