//! Activity diagrams in the current syntax.

mod action;
mod block;
pub(super) mod legacy;

use super::fault::{Fault, Outcome};
use super::nest::Nest;
use super::reader::Reader;
use super::{Builder, note};
use crate::diagram::Body;
use crate::diagram::activity::*;
use crate::diagram::lex::{self, Cursor, QUOTES, is_name};
use crate::diagram::statement::Ending;
use block::{Block, Open, new_loop};

#[derive(Default)]
pub(super) struct ActivityBuilder {
    nest: Nest<Open, Statement>,
    /// Whether the first thing drawn was a lane; `None` until there is one.
    starts_with_lane: Option<bool>,
}

impl<'a> Builder<'a> for ActivityBuilder {
    fn statement(&mut self, reader: &mut Reader<'a>, line: &'a str) -> Outcome<'a> {
        let mut cursor = Cursor::new(line);
        let kind = match cursor.peek() {
            b':' => StatementKind::Action(action::read(reader, &line[1..])?),
            b'|' => StatementKind::Swimlane(reader.text(swimlane(line).ok_or(Fault::Unknown)?)),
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
fn swimlane(line: &str) -> Option<&str> {
    let (first, rest) = line.strip_prefix('|')?.split_once('|')?;
    let (name, title) =
        rest.split_once('|').filter(|_| first.starts_with('#')).unwrap_or((first, rest));
    (!name.is_empty() && !title.contains('|')).then(|| name.trim())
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
        let end =
            [name.find("<<"), name.rfind(" #"), name.rfind("\t#")].into_iter().flatten().min();
        name[..end.unwrap_or(name.len())].trim_end().trim_matches(QUOTES)
    })
}

impl<'a> ActivityBuilder {
    fn push(&mut self, reader: &Reader<'a>, line: &'a str, kind: StatementKind) -> Outcome<'a> {
        let outcome = self.check_place(&kind);
        self.nest.statements.push(Statement { range: reader.range_onward(line), kind });
        outcome
    }

    fn check_place(&mut self, kind: &StatementKind) -> Outcome<'a> {
        let is_before_case = |open: &mut Open| matches!(&open.kind, StatementKind::Switch { choice, .. } if choice.branches.is_empty());
        match kind {
            StatementKind::Note(_) | StatementKind::Arrow(_) => {}
            StatementKind::Swimlane(_) if self.starts_with_lane.replace(true) == Some(false) => {
                return Err(Fault::misplaced(
                    "a diagram with lanes must start in one",
                    "Name a lane above the first step.",
                ));
            }
            StatementKind::Swimlane(_) => {}
            _ if self.nest.blocks().next().is_some_and(is_before_case) => {
                return Err(Fault::misplaced(
                    "this step is in no `case`",
                    "Add `case (value)` above it.",
                ));
            }
            _ => _ = self.starts_with_lane.get_or_insert(false),
        }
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
                reader.opens_strictly(if line.ends_with('{') {
                    Ending::Open
                } else {
                    Ending::None
                });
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
}
