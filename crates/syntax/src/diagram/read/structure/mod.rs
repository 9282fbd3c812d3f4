//! Class, object, use case and component diagrams, which are all elements and links in containers.

mod element;
mod link;
mod member;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fault::{Fault, Outcome, keyword_or_link};
use super::reader::{Reader, Shape, Terminator};
use super::{Builder, Language, nest, note};
use crate::diagram::Body;
use crate::diagram::lex::{Cursor, Names, is_name};
use crate::diagram::statement::{Ending, Naming};
use crate::diagram::structure::*;
use crate::{Name, TextRange};
use element::{element_kind, is_container};

const CONTAINERS: &str = "package or other container";

#[derive(Default)]
pub(super) struct StructureBuilder<'a> {
    structure: Structure,
    /// The open containers; `None` for `together`, which only affects the layout.
    open: Vec<Option<usize>>,
    allows_mixing: bool,
    /// PlantUML overlooks one `}` too many, as long as nothing is declared after it.
    extra_brace: Option<&'a str>,
    /// The keyword that declared each shape, by its container and name.
    shapes: FxHashMap<(Option<usize>, &'a str), &'a str>,
    last_link: Option<TextRange>,
    /// The names of the first `indexed` entities; filled only when a name with `::` needs it.
    declared: FxHashSet<Name>,
    indexed: usize,
    /// The lines of the body being read, kept to save allocating.
    body: Vec<&'a str>,
}

impl<'a> Builder<'a> for StructureBuilder<'a> {
    fn statement(&mut self, reader: &mut Reader<'a>, line: &'a str) -> Outcome<'a> {
        let mut cursor = Cursor::new(line);
        if reader.language == Language::Class {
            if let Some((name, text)) = addition(line) {
                let entity = self.entity(reader, line, EntityKind::Addition, Naming::word(name));
                let members = Vec::from_iter(
                    member::read(reader.source, text)
                        .map(|it| Member { range: entity.range, ..it }),
                );
                self.structure.entities.push(Entity { members, ..entity });
                return Ok(());
            }
            // A class may have a visibility.
            if matches!(cursor.peek(), b'-' | b'#' | b'+' | b'~') {
                cursor.take(1);
                cursor.skip_space();
            }
        }
        let keyword = cursor.keyword();
        keyword_or_link(cursor, |is_link| {
            if is_link {
                self.link(reader, line)
            } else {
                self.worded(reader, line, keyword.bytes(), cursor)
            }
        })
    }

    fn depth(&self) -> usize {
        self.open.len()
    }

    fn finish(&mut self, reader: &mut Reader<'a>) -> Option<Body> {
        while self.close(reader, true).is_some() {}
        let structure = std::mem::take(&mut self.structure);
        if structure == Structure::default() && reader.notes.is_empty() {
            return None;
        }
        if reader.language == Language::Class {
            return Some(Body::Class(structure));
        }
        let ends = structure
            .relations
            .iter()
            .flat_map(|relation| [relation.left.shape, relation.right.shape]);
        let kinds = structure.entities.iter().map(|entity| entity.kind).chain(ends.flatten());
        let has = |kind| kinds.clone().any(|it| it == kind);
        let is_use_case =
            has(EntityKind::UseCase) || has(EntityKind::Actor) && !has(EntityKind::Other);
        Some(if is_use_case { Body::UseCase(structure) } else { Body::Other("component".into()) })
    }
}

fn class_kind(keyword: &[u8]) -> Option<EntityKind> {
    Some(match keyword {
        b"class" | b"static" | b"entity" | b"struct" | b"exception" | b"metaclass"
        | b"stereotype" | b"dataclass" | b"record" => EntityKind::Class,
        b"abstract" => EntityKind::AbstractClass,
        b"interface" | b"protocol" => EntityKind::Interface,
        b"enum" => EntityKind::Enum,
        b"annotation" => EntityKind::Annotation,
        b"object" | b"map" => EntityKind::Object,
        b"circle" | b"diamond" => EntityKind::Other,
        _ => return None,
    })
}

/// The two sides of `Name : member`, whose colon stands apart.
fn addition(line: &str) -> Option<(&str, &str)> {
    let mut cursor = Cursor::new(line);
    let name = cursor.quoted().or_else(|| cursor.take_some(is_name))?;
    (cursor.skip_space() && cursor.eat(":") && cursor.skip_space()).then_some((name, cursor.rest))
}

/// Skips a `json` or `map` value, and gives its declaration.
pub(super) fn skip_data<'a>(
    reader: &mut Reader<'a>,
    line: &'a str,
    cursor: Cursor<'a>,
) -> Outcome<'a, Naming<'a>> {
    let declaration = match reader.declaration(Names::Class, cursor) {
        Ok(declaration) => declaration,
        // The value stands on this line.
        Err(Fault::Malformed { rest, .. }) if !rest.is_empty() => {
            let header =
                cursor.rest[..cursor.rest.len() - rest.len()].trim_end().trim_end_matches('{');
            let naming = reader.declaration(Names::Class, Cursor::new(header))?.naming;
            reader.shape = Shape::Line;
            return Ok(naming);
        }
        Err(fault) => return Err(fault),
    };
    if reader.opens(declaration.ending) {
        super::common::skip_braces(reader, line)?;
    }
    Ok(declaration.naming)
}

impl<'a> StructureBuilder<'a> {
    fn package(&self) -> Option<usize> {
        self.open.iter().rev().find_map(|package| *package)
    }

    fn entity(
        &self,
        reader: &Reader<'a>,
        line: &'a str,
        kind: EntityKind,
        naming: Naming<'a>,
    ) -> Entity {
        let (name, display) = naming.resolve();
        Entity {
            range: reader.range_onward(line),
            kind,
            name: reader.text(name),
            display: reader.label(display),
            generics: None,
            stereotypes: Vec::new(),
            extends: Vec::new(),
            implements: Vec::new(),
            members: Vec::new(),
            package: self.package(),
            unclosed: false,
        }
    }

    fn declare(
        &mut self,
        reader: &mut Reader<'a>,
        line: &'a str,
        kind: EntityKind,
        naming: Naming<'a>,
    ) -> &mut Entity {
        let entity = self.entity(reader, line, kind, naming);
        reader.has_scoped_names |= entity.name.text.as_bytes().contains(&b':');
        if let Some(brace) = self.extra_brace.take() {
            reader.report(brace, Fault::stray(CONTAINERS));
        }
        self.structure.entities.push_mut(entity)
    }

    fn worded(
        &mut self,
        reader: &mut Reader<'a>,
        line: &'a str,
        keyword: &[u8],
        cursor: Cursor<'a>,
    ) -> Outcome<'a> {
        let is_class = reader.language == Language::Class;
        if let Some(kind) = class_kind(keyword).filter(|_| is_class || keyword == b"map") {
            return match self.class(reader, line, kind, cursor) {
                Err(fault) if fault.is_syntax() && element_kind(keyword).is_some() => {
                    self.element(reader, line, keyword, cursor).map_err(|_| fault)
                }
                outcome => outcome,
            };
        }
        match keyword {
            b"note" => note::read(reader, line, cursor, self.last_link).map(drop),
            b"json" => skip_data(reader, line, cursor)
                .map(|naming| _ = self.declare(reader, line, EntityKind::Other, naming)),
            b"together"
                if cursor.rest.trim_start() == "{"
                    || cursor.at_end() && reader.opens_strictly(Ending::None) =>
            {
                nest::check_depth(reader, self.open.len()).map(|()| self.open.push(None))
            }
            b"newpage" if cursor.at_end() => Ok(()),
            b"" if line == "}" => match self.close(reader, false) {
                None if self.extra_brace.replace(line).is_some() => Err(Fault::stray(CONTAINERS)),
                _ => Ok(()),
            },
            _ if is_container(keyword) || is_class && keyword == b"namespace" => {
                match self.container(reader, line, cursor) {
                    Err(fault) if fault.is_syntax() && !line.ends_with('{') => {
                        self.element(reader, line, keyword, cursor)
                    }
                    outcome => outcome,
                }
            }
            _ if is_class => self.class_only(reader, line, keyword, cursor),
            b"archimate" | b"domain" | b"requirement" => {
                let mut cursor = cursor.after_space();
                cursor.color();
                self.bare_element(reader, line, cursor.after_space().rest, Some(EntityKind::Other))
            }
            _ if element_kind(keyword).is_some()
                && (cursor.at_space() || cursor.peek() == b'/') =>
            {
                self.element(reader, line, keyword, cursor)
            }
            _ => self.bare_element(reader, line, line, None),
        }
    }

    fn class_only(
        &mut self,
        reader: &mut Reader<'a>,
        line: &'a str,
        keyword: &[u8],
        cursor: Cursor<'a>,
    ) -> Outcome<'a> {
        let mut start = Cursor::new(line);
        match keyword {
            b"allowmixing" | b"allow_mixing" if cursor.at_end() => self.allows_mixing = true,
            b"layout_new_line" if cursor.at_end() => {}
            b"constraint" if cursor.after_space().eat_phrase("on links") => {}
            b"" if start.eat("<>") => {
                let name = Some(start.after_space().rest)
                    .filter(|it| !it.is_empty() && it.chars().all(is_name));
                self.declare(
                    reader,
                    line,
                    EntityKind::Other,
                    Naming::word(name.ok_or(Fault::Unknown)?),
                );
            }
            b"" if start.eat("() ") => {
                return self.bare_element(
                    reader,
                    line,
                    start.after_space().rest,
                    Some(EntityKind::Other),
                );
            }
            _ if keyword == b"state"
                || element_kind(keyword.strip_prefix(b"mix_").unwrap_or(keyword)).is_some() =>
            {
                return self.element(reader, line, keyword, cursor);
            }
            // `Name <<stereotype>>`.
            _ => {
                let name =
                    start.quoted().or_else(|| start.take_some(is_name)).ok_or(Fault::Unknown)?;
                start.skip_space();
                let run = start.stereotypes().filter(|_| start.at_end()).ok_or(Fault::Unknown)?;
                self.declare(reader, line, EntityKind::Addition, Naming::word(name)).stereotypes =
                    reader.stereotypes(Some(run));
            }
        }
        Ok(())
    }

    fn class(
        &mut self,
        reader: &mut Reader<'a>,
        line: &'a str,
        kind: EntityKind,
        mut cursor: Cursor<'a>,
    ) -> Outcome<'a> {
        let mut after_class = cursor.after_space();
        let is_static = Cursor::new(line).eat_phrase("static");
        if (kind == EntityKind::AbstractClass || is_static)
            && after_class.eat_phrase("class")
            && after_class.at_space()
        {
            cursor = after_class;
        } else if is_static {
            return Err(Fault::Unknown);
        }
        let declaration = reader.declaration(Names::Class, cursor)?;
        if declaration.naming.is_unquoted_alias() || matches!(declaration.ending, Ending::Label(_))
        {
            return Err(Fault::Unknown);
        }
        let mut members = Vec::new();
        let opens = if kind == EntityKind::Object { Reader::opens_strictly } else { Reader::opens };
        let closed = if opens(reader, declaration.ending) {
            self.members(reader, line, kind, &mut members)
        } else {
            Ok(())
        };
        let entity = self.declare(reader, line, kind, declaration.naming);
        entity.generics = reader.label(declaration.generics);
        entity.stereotypes = reader.stereotypes(declaration.stereotypes);
        entity.extends = reader.texts(&declaration.extends);
        entity.implements = reader.texts(&declaration.implements);
        (entity.members, entity.unclosed) = (members, closed.is_err());
        closed
    }

    fn members(
        &mut self,
        reader: &mut Reader<'a>,
        opener: &'a str,
        kind: EntityKind,
        members: &mut Vec<Member>,
    ) -> Outcome<'a> {
        self.body.clear();
        let closer = reader.lines_until(opener, Terminator::BRACE, &mut self.body);
        members.reserve_exact(self.body.len());
        // The indentation of a tree, a table or an embedded diagram is part of the picture.
        let is_drawing =
            self.body.iter().any(|line| line.starts_with('|') || line.starts_with("{{"));
        for &line in &self.body {
            reader.lay_out(
                reader.range(line),
                1,
                if is_drawing { Shape::Fixed } else { Shape::Line },
            );
            match (kind == EntityKind::Enum).then(|| member::literals(line)).flatten() {
                Some(literals) => members
                    .extend(literals.filter_map(|literal| member::read(reader.source, literal))),
                None => members.extend(member::read(reader.source, line)),
            }
        }
        closer.map(|closer| reader.lay_out(reader.range(closer), 0, Shape::Line))
    }

    fn container(
        &mut self,
        reader: &mut Reader<'a>,
        line: &'a str,
        cursor: Cursor<'a>,
    ) -> Outcome<'a> {
        if !line.ends_with(['{', '}']) && !reader.lines.may_be_at_brace() {
            return Err(Fault::Unknown);
        }
        let rest = cursor.after_space().rest;
        let (naming, ending) =
            if cursor.at_space() && rest.starts_with(['{', '#', '<']) && rest.ends_with('{') {
                (Naming::word(&rest[..0]), Ending::Open)
            } else {
                let declaration = reader
                    .declaration(Names::Package, cursor)
                    .or_else(|_| reader.declaration(Names::Element, cursor))?;
                (declaration.naming, declaration.ending)
            };
        let is_empty = ending == Ending::Empty && reader.language == Language::Class;
        let opens =
            if Cursor::new(line).eat("package") { Reader::opens } else { Reader::opens_strictly };
        if !is_empty && !opens(reader, ending) {
            return Err(Fault::Unknown);
        }
        self.open_package(reader, line, naming)?;
        if is_empty {
            self.close(reader, false);
        }
        Ok(())
    }

    fn open_package(
        &mut self,
        reader: &mut Reader<'a>,
        line: &'a str,
        naming: Naming<'a>,
    ) -> Outcome<'a> {
        nest::check_depth(reader, self.open.len())?;
        let (name, display) = naming.resolve();
        let (range, name, display) = (reader.range(line), reader.text(name), reader.label(display));
        self.structure.packages.push(Package {
            range,
            name,
            display,
            parent: self.package(),
            unclosed: false,
        });
        self.open.push(Some(self.structure.packages.len() - 1));
        Ok(())
    }

    fn close(&mut self, reader: &Reader<'a>, unclosed: bool) -> Option<()> {
        if let Some(index) = self.open.pop()? {
            let package = &mut self.structure.packages[index];
            (package.range, package.unclosed) = (reader.range_since(package.range), unclosed);
        }
        Some(())
    }
}
