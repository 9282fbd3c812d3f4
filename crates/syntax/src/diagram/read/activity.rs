//! Activity diagrams in the current syntax.

use super::fault::{Fault, Outcome};
use super::nest::Nest;
use super::reader::{Reader, Shape};
use super::{Builder, action, note};
use crate::TextRange;
use crate::diagram::Body;
use crate::diagram::activity::*;
use crate::diagram::lex::{self, Cursor, Mode, QUOTES, is_name};
use crate::diagram::statement::{self, Control, Ending, Test};

/// A condition may run over this many lines.
const MAX_CONDITION_LINES: usize = 50;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Block {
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

struct Open {
    block: Block,
    header: TextRange,
    kind: StatementKind,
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

    fn as_loop(&mut self) -> Option<&mut Loop> {
        if let StatementKind::While(body) | StatementKind::Repeat(body) = &mut self.kind {
            Some(body)
        } else {
            None
        }
    }
}

#[derive(Default)]
pub(super) struct ActivityBuilder {
    nest: Nest<Open, Statement>,
}

impl<'a> Builder<'a> for ActivityBuilder {
    fn statement(&mut self, reader: &mut Reader<'a>, line: &'a str) -> Outcome<'a> {
        let mut cursor = Cursor::new(line);
        let kind = match cursor.peek() {
            b':' => StatementKind::Action(action::read(reader, &line[1..])?),
            b'|' => StatementKind::Swimlane(reader.text(swimlane(cursor).ok_or(Fault::Unknown)?)),
            b'-' if lex::Arrow::skip_in_activity(&mut cursor) => {
                match arrow_label(reader, cursor.after_space().rest) {
                    "" => return Ok(()),
                    label => StatementKind::Arrow(reader.text(label)),
                }
            }
            b'-' | b'*' => {
                let label = reader.text(line.trim_start_matches(['-', '*']).trim_start());
                StatementKind::Action(Action { label, kind: ActionKind::Plain })
            }
            b'}' if line == "}" => return self.end(reader, Block::Group, |_| {}),
            b'#' | b'[' | b'<' => return self.styled(reader, line),
            _ => return self.worded(reader, line, cursor),
        };
        self.push(reader, line, kind)
    }

    fn depth(&self) -> usize {
        self.nest.depth()
    }

    fn finish(&mut self, reader: &mut Reader<'a>) -> Option<Body> {
        while self.close(reader, true).is_some() {}
        let statements = std::mem::take(&mut self.nest.statements);
        (!statements.is_empty()).then_some(Body::Activity(Activity::Current(statements)))
    }
}

/// The name in `|Lane|`, `|#color|Lane|` or `|alias| Title`.
fn swimlane(mut cursor: Cursor<'_>) -> Option<&str> {
    cursor.attempt(|it| {
        (it.eat("|") && it.color().is_some() && it.peek() == b'|' && it.rest[1..].contains('|'))
            .then_some(())
    });
    cursor.between('|', '|').filter(|_| !cursor.rest.contains('|')).map(str::trim)
}

fn arrow_label<'a>(reader: &mut Reader<'a>, first: &'a str) -> &'a str {
    // Without its `;` the line is drawn as a list item, so it is no error.
    if first.is_empty() {
        first
    } else {
        action::text(reader, first).map_or(first, |(label, _)| label)
    }
}

/// Whether only `;` and stereotypes are left.
fn is_finished(mut cursor: Cursor) -> bool {
    cursor.eat(";");
    cursor.skip_space();
    cursor.stereotypes();
    cursor.at_end()
}

/// The name of a partition, without its colour, stereotype and brace.
fn group_name(mut cursor: Cursor<'_>) -> &str {
    cursor.attempt(|it| it.color().filter(|()| it.skip_space()));
    cursor.quoted().unwrap_or_else(|| {
        let name = cursor.rest.trim_end_matches('{');
        let end = [name.find("<<"), name.rfind(" #")].into_iter().flatten().min();
        name[..end.unwrap_or(name.len())].trim_end().trim_matches(QUOTES)
    })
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

fn new_loop(reader: &Reader, header: TextRange, test: Option<Test>) -> Loop {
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
    fn push(&mut self, reader: &Reader<'a>, line: &'a str, kind: StatementKind) -> Outcome<'a> {
        self.nest.statements.push(Statement { range: reader.range_onward(line), kind });
        Ok(())
    }

    /// A statement after a link, a colour or a stereotype.
    fn styled(&mut self, reader: &mut Reader<'a>, line: &'a str) -> Outcome<'a> {
        let mut cursor = Cursor::new(line);
        cursor.url();
        cursor.skip_space();
        cursor.color();
        cursor.skip_space();
        let stereotypes = cursor.stereotypes();
        cursor.skip_space();
        if !cursor.eat(":") {
            return self.worded(reader, line, cursor);
        }
        let is_control = cursor.peek() == b'(' || { cursor }
            .eat_any_phrase(&["if", "else if", "while", "switch", "repeat"]);
        if is_control
            && (action::semicolon_ending(line).is_none() || { cursor }
                .eat_any(&["repeat:", "repeat :"]))
        {
            match self.worded(reader, line, cursor) {
                Err(fault) if fault.is_syntax() => {}
                outcome => return outcome,
            }
        }
        let mut action = action::read(reader, cursor.rest)?;
        if action.kind == ActionKind::Plain {
            action.kind = action::kind_of(stereotypes.unwrap_or_default());
        }
        self.push(reader, line, StatementKind::Action(action))
    }

    fn worded(&mut self, reader: &mut Reader<'a>, line: &'a str, start: Cursor<'a>) -> Outcome<'a> {
        let mut cursor = start;
        let keyword = cursor.keyword();
        let rest = cursor.after_space();
        let name = rest.rest.trim_end_matches(';');
        let is_named = cursor.at_space() && !name.is_empty() && name.chars().all(is_name);
        let kind = match keyword.bytes() {
            b"start" if is_finished(cursor) => StatementKind::Start,
            b"stop" if is_finished(cursor) => StatementKind::Stop,
            b"end" if is_finished(cursor) => StatementKind::End,
            b"kill" | b"detach" if is_finished(cursor) => StatementKind::Detach,
            b"break" if is_finished(cursor) => StatementKind::Break,
            b"label" if is_named => StatementKind::Label(reader.text(name)),
            b"goto" if is_named => StatementKind::Goto(reader.text(name)),
            b"link" if rest.peek() == b'#' => return Ok(()),
            b"note" => StatementKind::Note(note::read(reader, line, cursor, None)?),
            b"floating" if { rest }.eat_phrase("note") => {
                StatementKind::Note(note::read(reader, line, Cursor::new(&rest.rest[4..]), None)?)
            }
            b"swimlane" if cursor.at_space() => {
                StatementKind::Swimlane(reader.text(group_name(rest)))
            }
            b"partition" | b"package" | b"rectangle" | b"card" | b"group"
                if cursor.at_space() && !start.is_phrase(&["group end"]) =>
            {
                reader.opens(if line.ends_with('{') { Ending::Open } else { Ending::None });
                let kind = StatementKind::Group {
                    name: reader.text(group_name(rest)),
                    statements: Vec::new(),
                    unclosed: false,
                };
                return self.enter(reader, line, Block::Group, kind);
            }
            b"repeat" if rest.peek() == b':' || is_finished(rest) => {
                return self.repeat(reader, line, rest);
            }
            b"backward" => return self.backward(reader, line, rest),
            b"" if start.peek() == b'(' => return self.bracketed(reader, line, start),
            b"if" | b"else" | b"elseif" | b"while" | b"whileend" | b"endwhile" | b"switch"
            | b"case" | b"repeat" | b"repeatwhile" => {
                return self.control(reader, line, start.rest);
            }
            b"end" if { rest }.eat_phrase("while") => {
                return self.control(reader, line, start.rest);
            }
            _ => return self.boundary(reader, line, start),
        };
        self.push(reader, line, kind)
    }

    /// A connector, or a statement after the label of the arrow that leads to it.
    fn bracketed(
        &mut self,
        reader: &mut Reader<'a>,
        line: &'a str,
        start: Cursor<'a>,
    ) -> Outcome<'a> {
        let mut cursor = start;
        let inner = cursor.between('(', ')').unwrap_or_default();
        if inner.chars().count() == 1 && is_finished(cursor) {
            return self.push(reader, line, StatementKind::Connector(reader.text(inner)));
        }
        cursor.skip_space();
        if cursor.eat_phrase("backward") {
            self.backward(reader, line, cursor.after_space())
        } else {
            self.control(reader, line, start.rest)
        }
    }

    /// The lines that open, divide or close a block and say nothing more.
    fn boundary(
        &mut self,
        reader: &mut Reader<'a>,
        line: &'a str,
        start: Cursor<'a>,
    ) -> Outcome<'a> {
        let is = |phrases: &[&str]| {
            phrases.iter().any(|phrase| {
                let mut cursor = start;
                cursor.eat_phrase(phrase) && is_finished(cursor)
            })
        };
        let parallel = || Parallel { branches: Vec::new(), merges: false, unclosed: false };
        let mut after_fork = start;
        match () {
            () if is(&["end if"]) => self.end(reader, Block::If, |_| {}),
            () if is(&["endswitch"]) => self.end(reader, Block::Switch, |_| {}),
            () if is(&["end split", "split end"]) => self.end(reader, Block::Split, |_| {}),
            () if is(&["end group", "group end"]) => self.end(reader, Block::Group, |_| {}),
            () if is(&["fork"]) => {
                self.enter(reader, line, Block::Fork, StatementKind::Fork(parallel()))
            }
            () if is(&["split"]) => {
                self.enter(reader, line, Block::Split, StatementKind::Split(parallel()))
            }
            () if is(&["fork again"]) => self.divide(reader, Block::Fork, None),
            () if is(&["split again"]) => self.divide(reader, Block::Split, None),
            () if after_fork.eat_any_phrase(&["end fork", "fork end", "end merge"]) => {
                after_fork.skip_space();
                let is_or = after_fork
                    .between('{', '}')
                    .is_some_and(|it| it.trim().eq_ignore_ascii_case("or"));
                is_finished(after_fork).then_some(()).ok_or(Fault::Unknown)?;
                self.end(reader, Block::Fork, |open| {
                    if let StatementKind::Fork(parallel) = &mut open.kind {
                        parallel.merges = is_or || { start }.eat_phrase("end merge");
                    }
                })
            }
            () => Err(Fault::Unknown),
        }
    }

    fn repeat(
        &mut self,
        reader: &mut Reader<'a>,
        line: &'a str,
        mut rest: Cursor<'a>,
    ) -> Outcome<'a> {
        self.enter(
            reader,
            line,
            Block::Repeat,
            StatementKind::Repeat(new_loop(reader, reader.range(line), None)),
        )?;
        if rest.eat(":") {
            let action = action::read(reader, rest.rest)?;
            self.push(reader, line, StatementKind::Action(action))?;
        }
        Ok(())
    }

    fn backward(
        &mut self,
        reader: &mut Reader<'a>,
        line: &'a str,
        mut rest: Cursor<'a>,
    ) -> Outcome<'a> {
        rest.eat(":").then_some(()).ok_or(Fault::Unknown)?;
        // The label of the arrow that leaves it may follow.
        let before_label = rest
            .rest
            .strip_suffix(')')
            .and_then(|it| it.rsplit_once('('))
            .map(|it| it.0.trim_end());
        let action = match before_label.and_then(action::semicolon_ending) {
            Some((label, kind)) => Action { label: reader.text(label.trim()), kind },
            None => action::read(reader, rest.rest)?,
        };
        let body = self
            .nest
            .blocks()
            .find_map(Open::as_loop)
            .ok_or_else(|| Fault::stray("`repeat` or `while`"))?;
        body.backward = Some(Box::new(Statement {
            range: reader.range_onward(line),
            kind: StatementKind::Action(action),
        }));
        Ok(())
    }

    fn control(&mut self, reader: &mut Reader<'a>, line: &'a str, text: &'a str) -> Outcome<'a> {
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

    fn enter(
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

    fn divide(
        &mut self,
        reader: &mut Reader<'a>,
        block: Block,
        next: Option<Branch>,
    ) -> Outcome<'a> {
        let outcome = self.reach(reader, block)?;
        reader.divides = true;
        if let Some((open, statements)) = self.nest.divide() {
            let unplaced = open.fill(statements);
            if let StatementKind::If(choice) | StatementKind::Switch { choice, .. } = &mut open.kind
            {
                choice.branches.extend(next);
            }
            self.nest.statements = unplaced;
        }
        outcome
    }

    fn end(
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

    fn close(&mut self, reader: &Reader<'a>, is_unclosed: bool) -> Option<()> {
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
