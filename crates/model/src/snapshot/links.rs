//! Which association a line between two objects belongs to.

use itertools::Itertools;
use oclave_syntax::diagram::structure::{AssociationClass, Head, Relation, Structure};
use rustc_hash::FxHashMap;

use super::Reader;
use crate::ir::{ClassId, Classes, Property};
use crate::schema::{is_association, written_role};
use crate::{Code, Diagnostic, Name, Symbol, TextRange};

/// All that decides what a line means.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Line<'a> {
    classes: [ClassId; 2],
    roles: [Option<Name>; 2],
    label: Option<&'a str>,
    /// The end with the only arrowhead.
    arrow: Option<usize>,
}

/// A property that holds the object at that side of the line.
#[derive(Clone, Copy)]
struct Meaning<'a> {
    property: &'a Property,
    side: usize,
}

/// The lines along derived roles, by `(from, to)`. Only a link object makes one true.
type DerivedLines<'a> = FxHashMap<(u32, u32), (&'a Property, TextRange)>;

impl<'a> Reader<'a> {
    pub(super) fn read_links(&mut self, structure: &'a Structure) {
        let classes = self.builder.classes();
        let mut meanings = FxHashMap::<Line, Vec<Meaning>>::default();
        let mut derived = DerivedLines::default();
        for relation in structure.relations.iter().filter(|relation| is_association(relation)) {
            let ends = [&relation.left, &relation.right];
            let [Some(left), Some(right)] = ends.map(|end| self.object(&end.name)) else {
                continue;
            };
            let (objects, roles) = ([left, right], ends.map(written_role));
            let line = Line {
                classes: objects.map(|object| self.builder.instance(object).class),
                roles: roles.each_ref().map(|role| role.as_ref().map(|role| role.text.clone())),
                label: relation.label.as_ref().map(|label| label.as_str()),
                arrow: (0..2).filter(|&side| ends[side].head == Head::Arrow).exactly_one().ok(),
            };
            let found = meanings.entry(line).or_insert_with_key(|line| line.meanings(classes));
            let &[Meaning { property, side }] = &found[..] else {
                let names =
                    objects.map(|object| &classes.class(self.builder.instance(object).class).name);
                self.sink.report(unclear(relation, names, found));
                continue;
            };
            let opposite = property.role.as_ref().map(|role| role.opposite);
            for (role, id) in [(&roles[side], Some(property.id)), (&roles[1 - side], opposite)] {
                role.iter()
                    .zip(id)
                    .for_each(|(role, id)| self.sink.refer(role.range, Symbol::Property(id)));
            }
            let (from, to) = (objects[1 - side], objects[side]);
            if property.is_derived {
                derived.insert((from, to), (property, relation.range));
            } else {
                self.builder.link(from, property.id, to);
            }
        }
        structure.association_classes.iter().for_each(|it| self.read_link_object(it, &mut derived));
        for (property, range) in derived.into_values().sorted_by_key(|(_, range)| range.start()) {
            let message = format!("`{}` is derived, so a line alone cannot set it", property.name);
            let help =
                "For an association class, declare its object and write `(left, right) .. object`.";
            self.sink.report(Diagnostic::error(Code::TypeMismatch, range, message).with_help(help));
        }
    }

    /// A link class's roles have the names of the derived roles that lead past it.
    fn read_link_object(&mut self, written: &AssociationClass, derived: &mut DerivedLines) {
        let names = [&written.left, &written.right, &written.class];
        let [Some(left), Some(right), Some(link)] = names.map(|name| self.object(name)) else {
            return;
        };
        let classes = self.builder.classes();
        let class = |object| self.builder.instance(object).class;
        let lines = [(left, right), (right, left)]
            .map(|pair| derived.remove(&pair).map(|line| &line.0.name));
        let leads = |role: &Property, from, to| {
            holds(classes, role, class(to))
                && classes.property_named(class(from), &role.name).is_some_and(|it| it.is_derived)
        };
        let roles = classes.all_properties(class(link));
        let pair = roles.iter().cartesian_product(&roles).find(|(first, second)| {
            first.id != second.id
                && leads(first, right, left)
                && leads(second, left, right)
                && lines[0].is_none_or(|name| *name == second.name)
                && lines[1].is_none_or(|name| *name == first.name)
        });
        let Some((first, second)) = pair else {
            let [left, right, link] = [left, right, link].map(|it| &classes.class(class(it)).name);
            let message =
                format!("`{link}` is not an association class between `{left}` and `{right}`");
            return self.sink.report(Diagnostic::error(Code::TypeMismatch, written.range, message));
        };
        self.builder.link(link, first.id, left);
        self.builder.link(link, second.id, right);
    }
}

fn holds(classes: &dyn Classes, property: &Property, class: ClassId) -> bool {
    !property.is_static
        && property.declared.ty.class().is_some_and(|it| classes.is_subclass(class, it))
}

impl Line<'_> {
    /// Written roles must match. Then a label or an arrowhead may choose among what is left.
    fn meanings<'a>(&self, classes: &'a dyn Classes) -> Vec<Meaning<'a>> {
        let opposite =
            |property: &Property| Some(classes.property(property.role.as_ref()?.opposite));
        let mut found = Vec::new();
        for side in [1, 0] {
            let fits = |property: &&Property| {
                // An association is found from the left, and an attribute from either side.
                (side == 1 || property.role.is_none())
                    && holds(classes, property, self.classes[side])
                    && self.roles[side].as_ref().is_none_or(|role| *role == property.name)
                    && self.roles[1 - side]
                        .as_ref()
                        .is_none_or(|role| opposite(property).is_some_and(|it| it.name == *role))
            };
            let properties = classes.all_properties(self.classes[1 - side]).into_iter();
            found.extend(properties.filter(fits).map(|property| Meaning { property, side }));
        }
        let at = |meaning: &Meaning<'a>, side| {
            if side == meaning.side { Some(meaning.property) } else { opposite(meaning.property) }
        };
        let is_labelled = |meaning: &Meaning<'a>, side| {
            at(meaning, side).is_some_and(|it| Some(it.name.as_str()) == self.label)
        };
        let is_navigable =
            |property: &Property| property.role.as_ref().is_none_or(|role| role.is_navigable);
        let pointed = self.arrow.unwrap_or(1);
        found.into_iter().max_set_by_key(|meaning| {
            (
                is_labelled(meaning, pointed),
                is_labelled(meaning, 1 - pointed),
                self.arrow.is_some_and(|side| at(meaning, side).is_some_and(is_navigable)),
                !meaning.property.is_derived,
            )
        })
    }
}

fn unclear(relation: &Relation, [left, right]: [&Name; 2], meanings: &[Meaning]) -> Diagnostic {
    if meanings.is_empty() {
        let has_role = written_role(&relation.left).or(written_role(&relation.right)).is_some();
        let roles = if has_role { " with these roles" } else { "" };
        let message = format!("no association joins `{left}` and `{right}`{roles}");
        return Diagnostic::error(Code::UnknownName, relation.range, message).with_help(
            "Draw it in the class diagram. A role stands beside the object that plays it.",
        );
    }
    let names = meanings.iter().map(|meaning| format!("`{}`", meaning.property.name)).join(" or ");
    Diagnostic::error(Code::UnknownName, relation.range, format!("this line could be {names}"))
        .with_help("Write the role in quotes beside the object that plays it.")
}
