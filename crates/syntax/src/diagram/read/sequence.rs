//! Sequence diagrams.

use super::fault::{Fault, Outcome, keyword_or_link};
use super::nest::Nest;
use super::reader::{Reader, Shape, Terminator};
use super::{Builder, note};
use crate::TextRange;
use crate::diagram::lex::{Cursor, Mode, Names, is_name, is_word};
use crate::diagram::sequence::*;
use crate::diagram::statement::{self, Ending, Naming};
use crate::diagram::structure::Head;
use crate::diagram::{Body, NoteTarget, Text};

#[derive(Default)]
pub(super) struct SequenceBuilder {
    participants: Vec<Participant>,
    nest: Nest<Fragment, Statement>,
    open_boxes: usize,
    has_lifeline: bool,
    has_message: bool,
}

impl<'a> Builder<'a> for SequenceBuilder {
    fn statement(&mut self, reader: &mut Reader<'a>, line: &'a str) -> Outcome<'a> {
        let mut start = Cursor::new(line);
        // `&` and `/` draw a statement level with the one before.
        if start.peek() == b'&' || start.peek() == b'/' && !matches!(start.peek_at(1), b'-' | b'/')
        {
            start.take(1);
            start.skip_space();
        }
        let mut cursor = start;
        let keyword = cursor.keyword();
        keyword_or_link(cursor, |is_link| match keyword.bytes() {
            _ if is_link => self.message(reader, line, start),
            b"" => self.unworded(reader, line),
            keyword => self.worded(reader, line, keyword, cursor),
        })
    }

    fn depth(&self) -> usize {
        self.nest.depth() + self.open_boxes
    }

    fn finish(&mut self, reader: &mut Reader<'a>) -> Option<Body> {
        while self.close(reader, true).is_some() {}
        let (participants, statements) =
            (std::mem::take(&mut self.participants), std::mem::take(&mut self.nest.statements));
        self.has_lifeline.then_some(Body::Sequence(Sequence { participants, statements }))
    }
}

fn participant_kind(keyword: &[u8]) -> Option<ParticipantKind> {
    Some(match keyword {
        b"participant" => ParticipantKind::Participant,
        b"actor" => ParticipantKind::Actor,
        b"boundary" => ParticipantKind::Boundary,
        b"control" => ParticipantKind::Control,
        b"entity" => ParticipantKind::Entity,
        b"database" => ParticipantKind::Database,
        b"collections" => ParticipantKind::Collections,
        b"queue" => ParticipantKind::Queue,
        _ => return None,
    })
}

fn fragment_kind(keyword: &[u8]) -> Option<FragmentKind> {
    Some(match keyword {
        b"alt" => FragmentKind::Alt,
        b"opt" => FragmentKind::Opt,
        b"loop" => FragmentKind::Loop,
        b"par" | b"par2" => FragmentKind::Par,
        b"break" => FragmentKind::Break,
        b"critical" => FragmentKind::Critical,
        b"group" | b"partition" => FragmentKind::Group,
        _ => return None,
    })
}

/// The text after a keyword and its colours, which a blank must set apart.
fn text_after(mut cursor: Cursor<'_>) -> Outcome<'_, &str> {
    let color = |cursor: &mut Cursor| {
        cursor.attempt(|it| {
            (it.eat("#") && it.take_some(is_word).is_some() && (it.at_end() || it.at_space()))
                .then_some(())
        });
    };
    color(&mut cursor);
    if !cursor.skip_space() && !cursor.at_end() {
        return Err(Fault::Unknown);
    }
    color(&mut cursor);
    Ok(cursor.after_space().rest)
}

impl<'a> SequenceBuilder {
    fn push(&mut self, reader: &Reader<'a>, line: &'a str, kind: StatementKind) -> Outcome<'a> {
        self.nest.statements.push(Statement { range: reader.range_onward(line), kind });
        Ok(())
    }

    fn worded(
        &mut self,
        reader: &mut Reader<'a>,
        line: &'a str,
        keyword: &[u8],
        cursor: Cursor<'a>,
    ) -> Outcome<'a> {
        if let Some(kind) = participant_kind(keyword) {
            return self.participant(reader, line, kind, cursor);
        }
        if let Some(kind) = fragment_kind(keyword) {
            let operands = vec![operand(reader, line, cursor)?];
            return self.nest.enter(reader, Fragment { kind, operands, unclosed: false });
        }
        let rest = cursor.after_space();
        let kind = match keyword {
            b"activate" => StatementKind::Activate(self.lifeline(reader, cursor)?),
            b"deactivate" if rest.at_end() => StatementKind::Deactivate(None),
            b"deactivate" => StatementKind::Deactivate(Some(self.lifeline(reader, cursor)?)),
            b"destroy" => StatementKind::Destroy(self.lifeline(reader, cursor)?),
            b"create" => self.create(reader, line, cursor)?,
            b"return" if !self.has_message => {
                return Err(Fault::misplaced(
                    "there is no message to return from",
                    "Move `return` below a message.",
                ));
            }
            b"return" => {
                StatementKind::Return(reader.label(Some(text_after(cursor).unwrap_or(rest.rest))))
            }
            b"note" | b"hnote" | b"rnote" => {
                let index = note::read(reader, line, cursor, None)?;
                self.has_lifeline |= matches!(reader.notes[index].target, NoteTarget::Elements(_));
                StatementKind::Note(index)
            }
            b"ref" => self.reference(reader, line, cursor)?,
            b"autoactivate" if rest.is_phrase(&["on", "off"]) => {
                StatementKind::AutoActivate(rest.is_phrase(&["on"]))
            }
            b"else" | b"also" => return self.divide(reader, line, cursor),
            b"end" | b"endbox" if Cursor::new(line).is_phrase(&["end box"]) => {
                self.open_boxes =
                    self.open_boxes.checked_sub(1).ok_or_else(|| Fault::stray("`box`"))?;
                return Ok(());
            }
            b"end" => {
                text_after(cursor)?;
                return self.close(reader, false).ok_or_else(|| Fault::stray(FRAGMENTS));
            }
            b"box" => return text_after(cursor).map(|_| self.open_boxes += 1),
            b"autonumber" | b"newpage" | b"autonewpage" => return Ok(()),
            b"ignore" | b"ignorenewpage" if Cursor::new(line).is_phrase(&["ignore newpage"]) => {
                return Ok(());
            }
            _ => return self.unworded(reader, line),
        };
        self.push(reader, line, kind)
    }

    /// Statements that no keyword starts, other than messages.
    fn unworded(&mut self, reader: &mut Reader<'a>, line: &'a str) -> Outcome<'a> {
        let mut cursor = Cursor::new(line);
        let inside =
            |mark| line.strip_prefix(mark).and_then(|rest: &'a str| rest.strip_suffix(mark));
        let kind = match cursor.peek() {
            b'=' => StatementKind::Divider(
                reader.text(inside("==").ok_or(Fault::Unknown)?.trim_matches('=').trim()),
            ),
            b'.' | 0xe2 if line == "..." || line == "…" => StatementKind::Delay(None),
            b'.' | 0xe2 if cursor.eat_any(&["...", "…"]) => {
                let text = cursor
                    .rest
                    .strip_suffix("...")
                    .or(cursor.rest.strip_suffix('…'))
                    .ok_or(Fault::Unknown)?;
                StatementKind::Delay(reader.label(Some(text.trim())))
            }
            b'|' if line.len() > 2 && line.bytes().all(|it| it == b'|' || it.is_ascii_digit()) => {
                return Ok(());
            }
            b'@' if cursor.eat("@newpage") => return Ok(()),
            // A duration between two anchors.
            b'{' if cursor.between('{', '}').is_some() && cursor.after_space().eat("<->") => {
                return Ok(());
            }
            _ => {
                let name = cursor.take_some(|it| is_name(it) || it == '@').ok_or(Fault::Unknown)?;
                cursor.skip_space();
                let activates = cursor.peek() == b'+';
                if !cursor.eat_any(&["++", "--"]) || !text_after(cursor)?.is_empty() {
                    return Err(Fault::Unknown);
                }
                self.has_lifeline = true;
                let name = reader.text(name);
                if activates {
                    StatementKind::Activate(name)
                } else {
                    StatementKind::Deactivate(Some(name))
                }
            }
        };
        self.push(reader, line, kind)
    }

    fn participant(
        &mut self,
        reader: &mut Reader<'a>,
        line: &'a str,
        kind: ParticipantKind,
        cursor: Cursor<'a>,
    ) -> Outcome<'a> {
        const END: Terminator =
            Terminator { name: "]", accepts: |line| line.ends_with(']') && !line.contains('[') };
        let declaration = reader.declaration(Names::Participant, cursor)?;
        let (name, mut display) = declaration.naming.resolve();
        let mut closed = Ok(());
        match declaration.ending {
            Ending::None => {}
            Ending::LongText(_) if kind == ParticipantKind::Participant && line.ends_with('[') => {
                let text;
                (text, closed) = reader.text_until(line, END, Shape::Fixed);
                display = Some(text.trim());
            }
            _ => return Err(Fault::Unknown),
        }
        self.has_lifeline = true;
        self.participants.push(Participant {
            range: reader.range_onward(line),
            kind,
            name: reader.text(name),
            display: reader.label(display),
            stereotypes: reader.stereotypes(declaration.stereotypes),
        });
        closed
    }

    /// The name after `activate` and its like.
    fn lifeline(&mut self, reader: &mut Reader<'a>, cursor: Cursor<'a>) -> Outcome<'a, Text> {
        self.has_lifeline = true;
        let name = cursor.after_space().rest;
        if cursor.at_space() && name.chars().all(is_name) {
            return Ok(reader.text(name));
        }
        let declaration = reader.declaration(Names::Participant, cursor)?;
        let is_bare = declaration.naming.second.is_none() && declaration.ending == Ending::None;
        is_bare.then(|| reader.text(declaration.naming.first.text)).ok_or(Fault::Unknown)
    }

    /// `create A`, or a whole declaration after `create`.
    fn create(
        &mut self,
        reader: &mut Reader<'a>,
        line: &'a str,
        cursor: Cursor<'a>,
    ) -> Outcome<'a, StatementKind> {
        let mut after_kind = cursor.after_space();
        match participant_kind(after_kind.keyword().bytes()).filter(|_| after_kind.at_space()) {
            Some(kind) => self.participant(reader, line, kind, after_kind)?,
            None => match self.lifeline(reader, cursor) {
                Ok(name) => return Ok(StatementKind::Create(name)),
                Err(_) => self.participant(reader, line, ParticipantKind::Participant, cursor)?,
            },
        }
        self.participants
            .last()
            .map(|it| StatementKind::Create(it.name.clone()))
            .ok_or(Fault::Unknown)
    }

    fn reference(
        &mut self,
        reader: &mut Reader<'a>,
        line: &'a str,
        mut cursor: Cursor<'a>,
    ) -> Outcome<'a, StatementKind> {
        const END: Terminator = Terminator {
            name: "end ref",
            accepts: |line| Cursor::new(line).is_phrase(&["end ref", "end"]),
        };
        cursor.color();
        if !(cursor.skip_space() && cursor.eat_phrase("over")) {
            return Err(Fault::Unknown);
        }
        let statement::Statement::Reference { over, label } =
            reader.parse(Mode::Reference, cursor.after_space().rest)?
        else {
            return Err(Fault::Unknown);
        };
        let (label, closed) = label
            .map_or_else(|| reader.text_until(line, END, Shape::Block), |label| (label, Ok(())));
        self.has_lifeline = true;
        closed.map(|()| StatementKind::Reference {
            over: reader.texts(&over),
            label: reader.text(label.trim()),
        })
    }

    fn message(
        &mut self,
        reader: &mut Reader<'a>,
        line: &'a str,
        start: Cursor<'a>,
    ) -> Outcome<'a> {
        let statement::Statement::Message(parsed) = reader.parse(Mode::Message, start.rest)? else {
            return Err(Fault::Unknown);
        };
        let ends = [parsed.left, parsed.right];
        if ends.iter().all(Option::is_none)
            || ends.iter().flatten().any(|end| end.is_unquoted_alias())
        {
            return Err(Fault::Unknown);
        }
        let range = reader.range(line);
        let [left, right] =
            ends.map(|end| end.map(|naming| reader.text(self.mention(reader, range, naming))));
        (self.has_lifeline, self.has_message) = (true, true);
        let arrow = parsed.arrow;
        if arrow.hidden {
            return Ok(());
        }
        let (from, to) = if arrow.right == Head::Arrow { (left, right) } else { (right, left) };
        let has = |mark| parsed.suffix.as_bytes().contains(&mark);
        let mut message = Message {
            from,
            to,
            label: reader.label(parsed.label),
            is_reply: arrow.dotted,
            is_async: arrow.thin,
            is_lost: arrow.crossed,
            is_bidirectional: arrow.left == arrow.right,
            activates: has(b'+'),
            deactivates: has(b'-'),
            creates: has(b'*'),
            destroys: has(b'!'),
        };
        for receiver in parsed.others {
            self.push(reader, line, StatementKind::Message(message.clone()))?;
            message.to = Some(reader.text(receiver));
        }
        self.push(reader, line, StatementKind::Message(message))
    }

    /// The name at one end of a message, which may declare an alias in passing.
    fn mention(&mut self, reader: &Reader<'a>, range: TextRange, naming: Naming<'a>) -> &'a str {
        let (name, display) = naming.resolve();
        if display.is_some() {
            let (kind, display) = (ParticipantKind::Participant, reader.label(display));
            self.participants.push(Participant {
                range,
                kind,
                name: reader.text(name),
                display,
                stereotypes: Vec::new(),
            });
        }
        name
    }

    fn divide(
        &mut self,
        reader: &mut Reader<'a>,
        line: &'a str,
        cursor: Cursor<'a>,
    ) -> Outcome<'a> {
        let next = operand(reader, line, cursor)?;
        let (fragment, statements) = self.nest.divide().ok_or_else(|| Fault::stray(FRAGMENTS))?;
        fill(fragment, statements);
        fragment.operands.push(next);
        reader.divides = true;
        Ok(())
    }

    fn close(&mut self, reader: &Reader<'a>, unclosed: bool) -> Option<()> {
        let (mut fragment, statements) = self.nest.leave()?;
        fill(&mut fragment, statements);
        let range = reader.range_since(fragment.operands[0].header);
        self.nest.statements.push(Statement {
            range,
            kind: StatementKind::Fragment(Fragment { unclosed, ..fragment }),
        });
        Some(())
    }
}

const FRAGMENTS: &str = "`alt`, `loop` or other group";

fn operand<'a>(reader: &Reader<'a>, line: &'a str, cursor: Cursor<'a>) -> Outcome<'a, Operand> {
    Ok(Operand {
        header: reader.range(line),
        guard: reader.label(Some(text_after(cursor)?)),
        statements: Vec::new(),
    })
}

fn fill(fragment: &mut Fragment, statements: Vec<Statement>) {
    if let Some(operand) = fragment.operands.last_mut() {
        operand.statements = statements;
    }
}
