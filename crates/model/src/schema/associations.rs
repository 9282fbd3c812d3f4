//! Gathers associations, each once however many diagrams draw it.

use oclave_syntax::diagram::structure::{AssociationClass, Head, Relation};
use rustc_hash::FxHashMap;

use super::Assumption;
use super::builder::{Builder, DraftIndex, Site};
use super::ends::End;
use crate::ir::Multiplicity;
use crate::{Code, Diagnostic};

pub(super) struct Association<'db> {
    pub(super) ends: [End<'db>; 2],
    label: Option<&'db str>,
    /// The last sheet that draws it.
    sheet: usize,
    /// Its association class.
    pub(super) link: Option<(DraftIndex, Site)>,
    /// What stands for a missing multiplicity at each end.
    pub(super) assumed: [Multiplicity; 2],
}

/// One line that draws an association.
struct Drawing<'db> {
    sheet: usize,
    relation: &'db Relation,
    association: usize,
    is_reversed: bool,
    /// Whether the left and the right end leave out their role and their multiplicity.
    omits: [(bool, bool); 2],
}

#[derive(Default)]
pub(super) struct Associations<'db> {
    pub(super) all: Vec<Association<'db>>,
    drawings: Vec<Drawing<'db>>,
    by_pair: FxHashMap<[DraftIndex; 2], Vec<usize>>,
}

impl<'db> Association<'db> {
    fn new(ends: [End<'db>; 2], label: Option<&'db str>, sheet: usize) -> Self {
        Self { ends, label, sheet, link: None, assumed: [Multiplicity::MANY; 2] }
    }

    pub(super) fn multiplicity(&self, side: usize) -> Multiplicity {
        self.ends[side].multiplicity.unwrap_or(self.assumed[side])
    }

    pub(super) fn is_navigable(&self, side: usize) -> bool {
        match (self.ends[side].head, self.ends[1 - side].head) {
            (Head::Arrow, _) => true,
            (Head::Cross, _) | (_, Head::Arrow) => false,
            _ => true,
        }
    }

    /// Two lines in one diagram are two associations unless they share a role.
    fn is_drawn_by(&self, other: &Association, is_reversed: bool) -> bool {
        let pairs =
            || (0..2).map(|side| (&self.ends[side], &other.ends[side ^ usize::from(is_reversed)]));
        let shares_role = pairs().any(|(own, other)| own.role.is_some() && own.role == other.role);
        let labels_agree =
            self.label.is_none() || other.label.is_none() || self.label == other.label;
        let arrows_oppose = (0..2).any(|side| {
            !self.is_navigable(side) && !other.is_navigable(1 - (side ^ usize::from(is_reversed)))
        });
        pairs().all(|(own, other)| own.agrees_with(other))
            && (shares_role || self.sheet != other.sheet && labels_agree && !arrows_oppose)
    }
}

impl<'db> Associations<'db> {
    pub(super) fn reserve(&mut self, count: usize) {
        self.all.reserve(count);
        self.drawings.reserve(count);
        self.by_pair.reserve(count);
    }

    fn between(&self, [left, right]: [DraftIndex; 2]) -> &[usize] {
        self.by_pair.get(&[left.min(right), left.max(right)]).map_or(&[], Vec::as_slice)
    }

    fn push(&mut self, association: Association<'db>) -> usize {
        let [left, right] = association.ends.each_ref().map(|end| end.class);
        self.by_pair.entry([left.min(right), left.max(right)]).or_default().push(self.all.len());
        self.all.push(association);
        self.all.len() - 1
    }
}

/// A dotted line is a dependency, and `+--` is nesting.
pub(crate) fn is_association(relation: &Relation) -> bool {
    let is_plain = |head| !matches!(head, Head::Triangle | Head::Plus | Head::Other);
    let is_crow = |head| {
        matches!(head, Head::ZeroOrOne | Head::ExactlyOne | Head::ZeroOrMany | Head::OneOrMany)
    };
    let heads = [relation.left.head, relation.right.head];
    heads.into_iter().all(is_plain) && (!relation.dotted || heads.into_iter().any(is_crow))
}

impl<'db> Builder<'db> {
    pub(super) fn draw_association(
        &mut self,
        associations: &mut Associations<'db>,
        sheet: usize,
        relation: &'db Relation,
        classes: [DraftIndex; 2],
    ) {
        let ends = [(classes[0], &relation.left), (classes[1], &relation.right)]
            .map(|(class, written)| End::read(class, sheet, written));
        for (range, class) in ends.iter().filter_map(|end| Some((end.unread?, end.class))) {
            let found =
                Diagnostic::warning(Code::IgnoredText, range, "this is no multiplicity or role")
                    .with_help("An end is written as in `\"0..5 loans {ordered}\"`.");
            self.report_if_typed(sheet, class, found);
        }
        let omits = ends.each_ref().map(|end| (end.role.is_none(), end.multiplicity.is_none()));
        let new = Association::new(ends, relation.label.as_ref().map(|it| it.as_str()), sheet);
        let mut candidates =
            associations.between(classes).iter().flat_map(|&index| [(index, false), (index, true)]);
        let (association, is_reversed) = match candidates
            .find(|&(index, reversed)| associations.all[index].is_drawn_by(&new, reversed))
        {
            Some((index, is_reversed)) => {
                self.merge(&mut associations.all[index], new, is_reversed);
                (index, is_reversed)
            }
            None => (associations.push(new), false),
        };
        associations.drawings.push(Drawing { sheet, relation, association, is_reversed, omits });
    }

    fn merge(&mut self, first: &mut Association<'db>, again: Association<'db>, is_reversed: bool) {
        first.sheet = again.sheet;
        first.label = first.label.or(again.label);
        for (side, end) in again.ends.into_iter().enumerate() {
            let own = &mut first.ends[side ^ usize::from(is_reversed)];
            if let (Some(before), Some(now)) = (own.multiplicity, end.multiplicity)
                && before != now
            {
                let message =
                    format!("this end is `{now}` here, and `{before}` where it is first drawn");
                let found = Diagnostic::error(Code::DuplicateMember, end.site.range, message).with_help(
                    "Make them agree, or give the ends different roles if these are two associations.",
                );
                self.report_if_typed(end.site.sheet, end.class, found);
            }
            own.absorb(end);
        }
    }

    /// As in PlantUML, the class joins the last line between the pair, or draws one.
    pub(super) fn attach_association_class(
        &mut self,
        associations: &mut Associations<'db>,
        sheet: usize,
        written: &'db AssociationClass,
    ) {
        let names = [&written.left, &written.right, &written.class];
        let [Some(left), Some(right), Some(link)] = names.map(|it| self.mention(sheet, it, None))
        else {
            return;
        };
        let between = associations.between([left, right]);
        let all = &associations.all;
        if between.iter().any(|&index| all[index].link.is_some_and(|it| it.0 == link)) {
            return;
        }
        let site = |index: usize| Site { sheet, range: names[index].range };
        let is_above = |index: usize| {
            let drawn = all[index].ends[0].site;
            drawn.sheet == sheet && drawn.range.start() < written.range.start()
        };
        let free = between.iter().copied().filter(|&index| all[index].link.is_none());
        let index = free.max_by_key(|&index| is_above(index)).unwrap_or_else(|| {
            let ends = [End::bare(left, site(0)), End::bare(right, site(1))];
            associations.push(Association::new(ends, None, sheet))
        });
        associations.all[index].link = Some((link, site(2)));
    }

    /// The roles must have been made.
    pub(super) fn record_assumptions(&mut self, associations: &Associations) {
        for drawing in &associations.drawings {
            let association = &associations.all[drawing.association];
            for (index, written) in
                [&drawing.relation.left, &drawing.relation.right].into_iter().enumerate()
            {
                let side = index ^ usize::from(drawing.is_reversed);
                let (omits_role, omits_multiplicity) = drawing.omits[index];
                let Some(id) =
                    association.ends[side].property.filter(|_| omits_role || omits_multiplicity)
                else {
                    continue;
                };
                let assumption = Assumption {
                    range: written.quoted.as_ref().unwrap_or(&written.name).range,
                    is_left: index == 0,
                    role: omits_role.then(|| self.property(id).name.clone()),
                    multiplicity: omits_multiplicity.then(|| association.multiplicity(side)),
                };
                self.sheets[drawing.sheet].assumptions.push(assumption);
            }
        }
    }
}
