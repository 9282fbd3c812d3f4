//! State diagrams.

use super::fault::{Fault, Outcome, keyword_or_link};
use super::nest::Nest;
use super::reader::Reader;
use super::{Builder, note, structure};
use crate::TextRange;
use crate::diagram::Body;
use crate::diagram::lex::{Cursor, Form, Mention, Mode, Names, is_name};
use crate::diagram::state::*;
use crate::diagram::statement::{self, Ending};
use crate::diagram::structure::Head;

#[derive(Default)]
pub(super) struct StateBuilder {
    /// The finished regions of the top level.
    regions: Vec<Region>,
    /// Each open state with the line that declares it.
    nest: Nest<(TextRange, State), Statement>,
    last_link: Option<TextRange>,
}

impl<'a> Builder<'a> for StateBuilder {
    fn statement(&mut self, reader: &mut Reader<'a>, line: &'a str) -> Outcome<'a> {
        let mut cursor = Cursor::new(line);
        let keyword = cursor.keyword();
        let description = description(line);
        // A name may hold a colon, so `a:b --> c` is a transition.
        let is_description =
            description.is_some_and(|(state, text)| state.len() + 1 + text.len() < line.len());
        let outcome = match cursor.peek() {
            _ if is_description => Err(Fault::Unknown),
            b'[' | b'=' => self.transition(reader, line),
            _ => keyword_or_link(cursor, |is_link| {
                if is_link {
                    self.transition(reader, line)
                } else {
                    self.worded(reader, line, keyword.bytes(), cursor)
                }
            }),
        };
        match (outcome, description) {
            (Err(fault), Some((state, text))) if fault.is_syntax() => self.push(
                reader,
                line,
                StatementKind::Description { state: reader.text(state), text: reader.text(text) },
            ),
            (outcome, _) => outcome,
        }
    }

    fn depth(&self) -> usize {
        self.nest.depth()
    }

    fn finish(&mut self, reader: &mut Reader<'a>) -> Option<Body> {
        while self.close(reader, true).is_some() {}
        let mut regions = std::mem::take(&mut self.regions);
        regions.push(Region { statements: std::mem::take(&mut self.nest.statements) });
        regions
            .iter()
            .any(|region| !region.statements.is_empty())
            .then_some(Body::State(StateMachine { regions }))
    }
}

/// The two sides of `State : text`.
fn description(line: &str) -> Option<(&str, &str)> {
    let mut cursor = Cursor::new(line);
    let state = cursor.quoted().or_else(|| cursor.take_some(is_name))?;
    cursor.skip_space();
    cursor.eat(":").then(|| (state, cursor.after_space().rest))
}

fn state_kind(stereotype: &str) -> Option<StateKind> {
    Some(match stereotype.to_ascii_lowercase().as_str() {
        "start" => StateKind::Initial,
        "end" => StateKind::Final,
        "choice" => StateKind::Choice,
        "fork" => StateKind::Fork,
        "join" => StateKind::Join,
        "history" => StateKind::History,
        "history*" => StateKind::DeepHistory,
        "entrypoint" | "inputpin" | "expansioninput" => StateKind::EntryPoint,
        "exitpoint" | "outputpin" | "expansionoutput" => StateKind::ExitPoint,
        _ => return None,
    })
}

fn vertex(reader: &Reader, name: Mention) -> Vertex {
    match name.form {
        Form::Terminal => Vertex::Terminal(reader.range(name.text)),
        Form::Bar => Vertex::Bar(reader.text(name.text)),
        Form::History => Vertex::History {
            range: reader.range(name.text),
            state: reader.label(name.text.split('[').next()),
            deep: name.text.ends_with("*]"),
        },
        _ => Vertex::State(reader.text(name.text)),
    }
}

impl<'a> StateBuilder {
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
        let is_rule = |mark| line.len() > 1 && line.bytes().all(|byte| byte == mark);
        match keyword {
            b"state" => self.state(reader, line, cursor, StateKind::Plain),
            b"frame" => self.state(reader, line, cursor, StateKind::Frame),
            b"note" => {
                let index = note::read(reader, line, cursor, self.last_link)?;
                self.push(reader, line, StatementKind::Note(index))
            }
            b"json" | b"map" => structure::skip_data(reader, line, cursor).map(drop),
            _ if line == "}" || Cursor::new(line).is_phrase(&["end state"]) => {
                // PlantUML overlooks a last `}` too many.
                let is_stray = self.close(reader, false).is_none() && reader.lines.has_more();
                if is_stray { Err(Fault::stray("state")) } else { Ok(()) }
            }
            _ if is_rule(b'-') || is_rule(b'|') => {
                match self.nest.divide() {
                    Some(((_, state), statements)) => state.regions.push(Region { statements }),
                    None => self
                        .regions
                        .push(Region { statements: std::mem::take(&mut self.nest.statements) }),
                }
                Ok(())
            }
            _ => Err(Fault::Unknown),
        }
    }

    fn state(
        &mut self,
        reader: &mut Reader<'a>,
        line: &'a str,
        cursor: Cursor<'a>,
        kind: StateKind,
    ) -> Outcome<'a> {
        let declaration = reader.declaration(Names::State, cursor)?;
        if declaration.naming.is_unquoted_alias() || declaration.ending == Ending::Empty {
            return Err(Fault::Unknown);
        }
        let (name, display) = declaration.naming.resolve();
        let stereotypes = reader.stereotypes(declaration.stereotypes);
        let state = State {
            name: reader.text(name),
            display: reader.label(display),
            kind: stereotypes.iter().find_map(|it| state_kind(it.as_str())).unwrap_or(kind),
            stereotypes,
            description: if let Ending::Label(text) = declaration.ending {
                reader.label(Some(text))
            } else {
                None
            },
            regions: Vec::new(),
            unclosed: false,
        };
        if reader.opens_strictly(declaration.ending) {
            if declaration.naming.first.form == Form::Quoted && display.is_none() {
                reader.report(
                    name,
                    Fault::misplaced(
                        "a state with a body needs a name without quotes",
                        "Add `as Name` after it.",
                    ),
                );
            }
            self.nest.enter(reader, (reader.range(line), state))
        } else if kind == StateKind::Frame {
            Err(Fault::Unknown)
        } else {
            self.push(reader, line, StatementKind::State(state))
        }
    }

    fn transition(&mut self, reader: &mut Reader<'a>, line: &'a str) -> Outcome<'a> {
        let statement::Statement::Relation(relation) = reader.parse(Mode::Transition, line)? else {
            return Err(Fault::Unknown);
        };
        self.last_link = Some(reader.range(line));
        if relation.arrow.hidden {
            return Ok(());
        }
        let (left, right) =
            (vertex(reader, relation.left.name), vertex(reader, relation.right.name));
        let (from, to) =
            if relation.arrow.right == Head::Arrow { (left, right) } else { (right, left) };
        self.push(
            reader,
            line,
            StatementKind::Transition(Transition { from, to, label: reader.label(relation.label) }),
        )
    }

    fn close(&mut self, reader: &Reader<'a>, unclosed: bool) -> Option<()> {
        let ((header, mut state), statements) = self.nest.leave()?;
        state.regions.push(Region { statements });
        let kind = StatementKind::State(State { unclosed, ..state });
        self.nest.statements.push(Statement { range: reader.range_since(header), kind });
        Some(())
    }
}
