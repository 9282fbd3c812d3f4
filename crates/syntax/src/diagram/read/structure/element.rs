//! The shapes of use case and component diagrams.

use super::StructureBuilder;
use crate::diagram::lex::{Cursor, Form, Mention, Mode, Names, QUOTES, is_name};
use crate::diagram::read::Language;
use crate::diagram::read::fault::{Fault, Outcome};
use crate::diagram::read::reader::{Reader, Shape, Terminator};
use crate::diagram::statement::{Declaration, Ending, Statement};
use crate::diagram::structure::EntityKind;

pub(super) fn is_container(keyword: &[u8]) -> bool {
    matches!(
        keyword,
        b"package"
            | b"rectangle"
            | b"hexagon"
            | b"node"
            | b"artifact"
            | b"folder"
            | b"file"
            | b"frame"
            | b"cloud"
            | b"action"
            | b"process"
            | b"database"
            | b"storage"
            | b"component"
            | b"card"
            | b"queue"
            | b"stack"
    )
}

pub(super) fn element_kind(keyword: &[u8]) -> Option<EntityKind> {
    Some(match keyword {
        b"actor" | b"person" => EntityKind::Actor,
        b"usecase" => EntityKind::UseCase,
        b"label" | b"agent" | b"boundary" | b"control" | b"entity" | b"interface" | b"circle"
        | b"collections" | b"port" | b"portin" | b"portout" => EntityKind::Other,
        _ => is_container(keyword).then_some(EntityKind::Other)?,
    })
}

pub(super) fn shape(name: Mention) -> Option<EntityKind> {
    match name.form {
        Form::UseCase => Some(EntityKind::UseCase),
        Form::Actor => Some(EntityKind::Actor),
        Form::Component => Some(EntityKind::Other),
        _ => None,
    }
}

impl<'a> StructureBuilder<'a> {
    /// A shape that its keyword declares.
    pub(super) fn element(
        &mut self,
        reader: &mut Reader<'a>,
        line: &'a str,
        keyword: &[u8],
        mut cursor: Cursor<'a>,
    ) -> Outcome<'a> {
        cursor.eat("/");
        cursor.attempt(|it| it.skip_space().then(|| it.color())?);
        let declaration = reader.declaration(Names::Element, cursor)?;
        let unprefixed = keyword.strip_prefix(b"mix_");
        let needs_mixing =
            reader.language == Language::Class && unprefixed.is_none() && !self.allows_mixing;
        let is_long = matches!(declaration.ending, Ending::LongText(_));
        let name = declaration.naming.resolve().0;
        self.shape(
            reader,
            line,
            element_kind(unprefixed.unwrap_or(keyword)).unwrap_or(EntityKind::Other),
            declaration,
        )?;
        if needs_mixing && !is_long {
            let message =
                format!("a class diagram cannot hold a `{}`", String::from_utf8_lossy(keyword));
            let help = if is_container(keyword) {
                "Open it with `{`, or add the line `allowmixing` above it."
            } else {
                "Add the line `allowmixing` above it."
            };
            return Err(Fault::misplaced(message, help));
        }
        let written = Cursor::new(line).take_while(is_name);
        match self.shapes.insert((self.package(), name), written) {
            Some(earlier)
                if !earlier.eq_ignore_ascii_case(written)
                    && reader.language == Language::Description
                    && !is_long =>
            {
                return Err(Fault::misplaced(
                    format!("`{name}` is already declared with `{earlier}`"),
                    "Give one of the two another name.",
                ));
            }
            _ => {}
        }
        Ok(())
    }

    /// A shape that its brackets declare, such as `(Use case) as U`.
    pub(super) fn bare_element(
        &mut self,
        reader: &mut Reader<'a>,
        line: &'a str,
        text: &'a str,
        kind: Option<EntityKind>,
    ) -> Outcome<'a> {
        let Ok(Statement::Declaration(declaration)) =
            reader.parse(Mode::Declaration(Names::Element), text)
        else {
            return Err(Fault::Unknown);
        };
        let naming = declaration.naming;
        if kind.is_some() && declaration.ending == Ending::Open {
            return self.open_package(reader, line, naming);
        }
        if declaration.ending != Ending::None && kind.is_none() || line.chars().all(is_name) {
            return Err(Fault::Unknown);
        }
        let kind = kind.or(shape(naming.first)).or(naming.second.and_then(shape));
        self.shape(reader, line, kind.unwrap_or(EntityKind::Actor), declaration)
    }

    fn shape(
        &mut self,
        reader: &mut Reader<'a>,
        line: &'a str,
        kind: EntityKind,
        declaration: Declaration<'a>,
    ) -> Outcome<'a> {
        const BRACKET: Terminator =
            Terminator { name: "]", accepts: |line| line.ends_with(']') && !line.contains('[') };
        const QUOTE: Terminator = Terminator { name: "\"", accepts: |line| line.ends_with(QUOTES) };
        let closed = match declaration.ending {
            Ending::None => Ok(()),
            Ending::LongText(end) => {
                reader.text_until(line, if end == ']' { BRACKET } else { QUOTE }, Shape::Fixed).1
            }
            _ => return Err(Fault::Unknown),
        };
        self.declare(reader, line, kind, declaration.naming).stereotypes =
            reader.stereotypes(declaration.stereotypes);
        closed
    }
}
