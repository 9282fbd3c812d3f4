//! Relations between elements.

use super::StructureBuilder;
use super::element::shape;
use crate::diagram::Text;
use crate::diagram::lex::{Cursor, Form, Mention, Mode, QUOTES};
use crate::diagram::read::Language;
use crate::diagram::read::fault::{Fault, Outcome};
use crate::diagram::read::reader::Reader;
use crate::diagram::statement::{self, Statement};
use crate::diagram::structure::{AssociationClass, End, Head, Relation};

impl<'a> StructureBuilder<'a> {
    pub(super) fn link(&mut self, reader: &mut Reader<'a>, line: &'a str) -> Outcome<'a> {
        let mode = if reader.language == Language::Class { Mode::Relation } else { Mode::Link };
        let mut cursor = Cursor::new(line);
        // `@2.5 A -- B` gives the link a weight.
        cursor.attempt(|it| {
            (it.eat("@")
                && it.take_some(|it| it.is_ascii_digit() || it == '.').is_some()
                && it.skip_space())
            .then_some(())
        });
        let Statement::Relation(parsed) = reader.parse(mode, cursor.rest)? else {
            return Err(Fault::Unknown);
        };
        let range = reader.range(line);
        self.last_link = Some(range);
        let (left, right) = (parsed.left.name, parsed.right.name);
        if let Some((couple, class)) =
            [(left, right), (right, left)].into_iter().find(|(it, _)| it.form == Form::Couple)
        {
            if let Some((first, second)) =
                couple.text.split_once(',').filter(|_| class.form != Form::Couple)
            {
                let [left, right] =
                    [first, second].map(|name| reader.text(name.trim().trim_matches(QUOTES)));
                self.structure.association_classes.push(AssociationClass {
                    range,
                    left,
                    right,
                    class: reader.text(class.text),
                });
            }
        } else if !parsed.arrow.hidden {
            let relation = Relation {
                range,
                left: self.end(reader, parsed.left, parsed.arrow.left),
                right: self.end(reader, parsed.right, parsed.arrow.right),
                dotted: parsed.arrow.dotted,
                label: reader.label(parsed.label.map(without_direction)),
                package: self.package(),
            };
            self.structure.relations.push(relation);
        }
        Ok(())
    }

    fn end(&mut self, reader: &mut Reader<'a>, end: statement::End<'a>, head: Head) -> End {
        let (name, member) = self.split_member(reader, end.name);
        let [quoted, role, qualifier] =
            [end.quoted, end.role, end.qualifier].map(|part| reader.label(part));
        End { name, member, shape: shape(end.name), quoted, role, qualifier, head }
    }

    /// `A::m` is a member if `A` is declared, and otherwise a name with a namespace.
    fn split_member(&mut self, reader: &mut Reader<'a>, name: Mention<'a>) -> (Text, Option<Text>) {
        let is_scoped = name.text.as_bytes().contains(&b':');
        if is_scoped && let Some((owner, member)) = name.text.rsplit_once("::") {
            self.declared.extend(
                self.structure.entities[self.indexed..]
                    .iter()
                    .map(|entity| entity.name.text.clone()),
            );
            self.indexed = self.structure.entities.len();
            if self.declared.contains(owner) && !self.declared.contains(name.text) {
                return (reader.text(owner), Some(reader.text(member)));
            }
        }
        reader.has_scoped_names |= is_scoped;
        (reader.text(name.text), None)
    }
}

/// A label without the `<` or `>` that says which way to read it.
fn without_direction(label: &str) -> &str {
    let after = label
        .strip_prefix(['<', '>'])
        .filter(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace));
    after
        .or(label.strip_suffix(['<', '>']).filter(|rest| rest.ends_with(char::is_whitespace)))
        .map_or(label, str::trim)
}
