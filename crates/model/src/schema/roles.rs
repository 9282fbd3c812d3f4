//! Turns association ends into properties.

use oclave_syntax::diagram::structure::Head;
use rustc_hash::FxHashMap;

use super::associations::Association;
use super::builder::{Builder, DraftIndex, Site};
use super::implied::Implied;
use super::members::Place;
use super::types::{UNTYPED, kind_for, repeated, type_of};
use crate::ir::{ClassKind, CollectionKind, Declared, Multiplicity, PropertyId, Role, Type};
use crate::names::{slice_of, split_list};
use crate::{Code, Diagnostic, Name, Symbol};

/// The last number given to each name that a class needed again.
type Suffixes = FxHashMap<(DraftIndex, Name), u32>;

fn lower_first(name: &str) -> Name {
    let mut letters = name.rsplit("::").next().unwrap_or(name).chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

impl Builder<'_> {
    /// `order` has each class after its ancestors, whose names it must not take.
    pub(super) fn make_roles(&mut self, associations: &mut [Association], order: &[DraftIndex]) {
        let mut ranks = vec![0; order.len()];
        order.iter().enumerate().for_each(|(rank, &draft)| ranks[draft] = rank);
        let mut pending = Vec::with_capacity(2 * associations.len());
        for (index, Association { ends, .. }) in associations.iter().enumerate() {
            // A written role has the first claim to its name.
            let key =
                |side: usize| (ends[side].role.is_none(), ranks[ends[1 - side].class], index, side);
            pending.extend([key(0), key(1)]);
        }
        pending.sort_unstable();
        let mut suffixes = Suffixes::default();
        for (_, _, index, side) in pending {
            self.make_end(&mut associations[index], side, &mut suffixes);
        }
        for association in associations {
            let [Some(left), Some(right)] = association.ends.each_ref().map(|end| end.property)
            else {
                continue;
            };
            if association.ends.iter().any(|end| self.is_value(end.class)) {
                continue;
            }
            self.pair([left, right], [0, 1].map(|side| association.is_navigable(side)));
            (0..2).for_each(|side| self.qualify(association, side, [left, right][side]));
            if let Some((link, site)) = association.link.filter(|link| !self.is_value(link.0)) {
                self.route_through(link, site, [left, right], &mut suffixes);
            }
        }
    }

    fn is_value(&self, draft: DraftIndex) -> bool {
        matches!(self.drafts[draft].class.kind, ClassKind::Enum | ClassKind::DataType)
    }

    fn make_end(&mut self, association: &mut Association, side: usize, suffixes: &mut Suffixes) {
        let (end, near) = (&association.ends[side], &association.ends[1 - side]);
        let target = &self.drafts[end.class].class;
        let ty = type_of(target);
        let name = end.role.clone().unwrap_or_else(|| lower_first(&target.name));
        let rival = self.property_named(near.class, &name);
        let attribute = rival.filter(|&id| self.can_become_role(id, near.class, &ty));
        if (self.is_value(end.class) || self.is_value(near.class))
            && !self.is_attribute(association, side)
        {
            return;
        }
        let kind = kind_for(end.is_ordered, end.is_non_unique);
        let mut declared = repeated(Declared::plain(ty), association.multiplicity(side), kind);
        let id = if let Some(id) = attribute {
            let written = &self.property(id).declared;
            if written.ty != UNTYPED
                && (end.multiplicity.is_none()
                    || written.is_collection() && declared.is_collection())
            {
                let multiplicity = end.multiplicity.unwrap_or(written.multiplicity);
                declared = Declared { multiplicity, ..written.clone() };
            }
            association.assumed[side] = declared.multiplicity;
            self.property_mut(id).declared = declared;
            id
        } else {
            if let Some(rival) = rival.filter(|_| end.role.is_some()) {
                self.report_clash(rival, near.class, end.site);
            }
            self.add_role(near.class, name, declared, suffixes)
        };
        let end = &mut association.ends[side];
        end.property = Some(id);
        let is_value = self.is_value(end.class);
        let property = self.property_mut(id);
        property.is_read_only |= end.is_read_only;
        // Marks it as taken until its opposite is known.
        property.role = (!is_value).then(|| role(id, true));
        for &site in [&end.site].into_iter().chain(&end.repeats) {
            self.declare(site, Symbol::Property(id));
        }
    }

    /// An attribute and a role with one name and type are one property, drawn twice.
    fn can_become_role(&self, id: PropertyId, owner: DraftIndex, ty: &Type) -> bool {
        let property = self.property(id);
        id.class == self.drafts[owner].class.id
            && property.role.is_none()
            && !property.is_static
            && (property.declared.ty.element() == ty || property.declared.ty == UNTYPED)
    }

    /// Values have no links, so a line that points to one is an attribute, unless it illustrates one.
    fn is_attribute(&self, association: &Association, side: usize) -> bool {
        let (end, near) = (&association.ends[side], &association.ends[1 - side]);
        let (owner, ty) = (&self.drafts[near.class].class, type_of(&self.drafts[end.class].class));
        let is_pointed_at =
            end.head == Head::Arrow || matches!(near.head, Head::Composition | Head::Aggregation);
        let is_listed = || {
            let mut properties = owner.lineage.iter().flat_map(|&id| &self.class(id).properties);
            properties.any(|property| *property.declared.ty.element() == ty)
        };
        self.is_value(end.class)
            && owner.kind != ClassKind::Enum
            && (end.role.is_some() || is_pointed_at && !is_listed())
    }

    /// A name that is taken gets a number.
    fn add_role(
        &mut self,
        owner: DraftIndex,
        name: Name,
        declared: Declared,
        suffixes: &mut Suffixes,
    ) -> PropertyId {
        let mut free = name.clone();
        while self.property_named(owner, &free).is_some() {
            let suffix = suffixes.entry((owner, name.clone())).or_insert(1);
            *suffix += 1;
            free = format!("{name}{suffix}").into();
        }
        self.add_property(owner, free, declared).id
    }

    fn report_clash(&mut self, rival: PropertyId, owner: DraftIndex, site: Site) {
        let (class, name) = (&self.class(rival.class).name, &self.property(rival).name);
        let message = format!("`{class}` already has an attribute or role `{name}`");
        let found = Diagnostic::error(Code::DuplicateMember, site.range, message).with_help(
            "Rename this role. A role is a property of the class at the line's other end.",
        );
        self.report_if_typed(site.sheet, owner, found);
    }

    fn pair(&mut self, ids: [PropertyId; 2], is_navigable: [bool; 2]) {
        for side in 0..2 {
            self.property_mut(ids[side]).role = Some(role(ids[1 - side], is_navigable[side]));
        }
    }

    /// The role holds the objects for all values of the qualifier, which is an attribute of theirs.
    fn qualify(&mut self, association: &Association, side: usize, id: PropertyId) {
        let Some((sheet, text)) = association.ends[1 - side].qualifier else { return };
        let place = Place { draft: association.ends[side].class, sheet, package: None };
        let mut keys = Vec::new();
        for part in split_list(&text.text) {
            let (name, ty) =
                part.split_once(':').map_or((part, None), |(name, ty)| (name, Some(ty)));
            let name = slice_of(text, name.trim_end());
            let declared = ty.map(|ty| self.declared(place, &slice_of(text, ty)));
            let key = self.property_named(place.draft, &name.text).unwrap_or_else(|| {
                self.add_property(
                    place.draft,
                    name.text,
                    declared.unwrap_or(Declared::plain(UNTYPED)),
                )
                .id
            });
            self.declare(place.site(name.range), Symbol::Property(key));
            keys.push(key);
        }
        if keys.is_empty() {
            return;
        }
        let property = self.property_mut(id);
        let upper = property.declared.multiplicity.upper;
        property.declared =
            repeated(property.declared.clone(), Multiplicity::MANY, CollectionKind::Set);
        if let Some(role) = &mut property.role {
            role.qualifiers = keys;
            role.selects_one = upper == Some(1);
        }
        if let Some(upper) = upper {
            self.imply(id.class, Implied::Qualified { role: id, upper });
        }
    }

    /// Makes each link an object of the association class, and derives the direct roles from those.
    fn route_through(
        &mut self,
        link: DraftIndex,
        site: Site,
        direct: [PropertyId; 2],
        suffixes: &mut Suffixes,
    ) {
        let link_type = Type::Object(self.drafts[link].class.id);
        let link_name = lower_first(&self.drafts[link].class.name);
        let roles = direct.map(|id| self.property(id).clone());
        let outward = roles.each_ref().map(|role| {
            let declared = Declared::plain(role.declared.ty.element().clone());
            self.add_role(link, role.name.clone(), declared, suffixes)
        });
        let inward = [0, 1].map(|side| {
            let (far, near) = (&roles[side], &roles[1 - side]);
            let mut name = link_name.clone();
            if far.id.class == near.id.class {
                let mut letters = near.name.chars();
                let first = letters.next().into_iter().flat_map(char::to_uppercase);
                name = link_name.chars().chain("As".chars()).chain(first).chain(letters).collect();
            }
            let is_ordered =
                matches!(far.declared.ty, Type::Collection(kind, _) if kind.is_ordered());
            let one = Declared::plain(link_type.clone());
            let declared = repeated(one, far.declared.multiplicity, kind_for(is_ordered, false));
            self.add_role(self.by_id[&far.id.class], name, declared, suffixes)
        });
        for side in 0..2 {
            let is_navigable = roles[side].role.as_ref().is_some_and(|role| role.is_navigable);
            self.pair([inward[side], outward[1 - side]], [is_navigable, true]);
            self.property_mut(direct[side]).is_derived = true;
            let (role, link, far) = (direct[side], inward[side], outward[side]);
            self.imply(role.class, Implied::ThroughLink { role, link, far });
            [link, far].into_iter().for_each(|id| self.declare(site, Symbol::Property(id)));
        }
        let is_set = |ty: &Type| matches!(ty, Type::Collection(kind, _) if kind.is_unique());
        if roles.iter().all(|role| is_set(&role.declared.ty)) {
            self.imply(inward[1].class, Implied::UniqueLink { link: inward[1], far: outward[1] });
        }
    }
}

fn role(opposite: PropertyId, is_navigable: bool) -> Role {
    Role { opposite, is_navigable, qualifiers: Vec::new(), selects_one: false }
}
