//! Composition: a part has one owner, and nothing owns itself.

use std::sync::Arc;

use itertools::Itertools;
use oclave_syntax::diagram::structure::Head;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use super::associations::Association;
use super::builder::{Builder, DraftIndex, Site};
use super::implied::Implied;
use crate::ir::{ClassId, Multiplicity, PropertyId};
use crate::{Code, Diagnostic};

/// With no common ancestor, each owner's class needs an invariant that names every role of the cycle.
const MAX_UNRELATED_OWNERS: usize = 64;

#[derive(Default)]
pub(super) struct Compositions {
    /// Each one's association, and the side of its owner.
    all: Vec<(usize, usize)>,
    /// Indices into `all`.
    by_part: FxHashMap<DraftIndex, Vec<usize>>,
    /// The groups of compositions through which an object could come to own itself.
    cycles: Vec<Vec<usize>>,
}

impl Builder<'_> {
    /// Finds the compositions, and settles every missing multiplicity.
    pub(super) fn assume_multiplicities(&self, associations: &mut [Association]) -> Compositions {
        let mut compositions = Compositions::default();
        for (index, association) in associations.iter_mut().enumerate() {
            for side in 0..2 {
                let head = association.ends[side].head;
                if matches!(head, Head::Arrow | Head::Composition) {
                    association.assumed[side] = Multiplicity::ONE;
                }
                let part = &association.ends[1 - side];
                if head == Head::Composition && part.head != Head::Composition {
                    compositions
                        .by_part
                        .entry(part.class)
                        .or_default()
                        .push(compositions.all.len());
                    compositions.all.push((index, side));
                }
            }
        }
        if compositions.all.is_empty() {
            return compositions;
        }
        compositions.cycles = self.cycles(&compositions, associations);
        // Here `1` would leave no valid configuration.
        let shared = compositions.by_part.keys().map(|&part| self.owners_of(part, &compositions));
        let optional = shared.filter(|owners| owners.len() > 1).flatten();
        for composition in optional.chain(compositions.cycles.iter().flatten().copied()) {
            let (index, side) = compositions.all[composition];
            associations[index].assumed[side] = Multiplicity::OPTIONAL;
        }
        compositions
    }

    /// The compositions in which an object of this class can be the part.
    fn owners_of(&self, part: DraftIndex, compositions: &Compositions) -> Vec<usize> {
        let lineage = self.drafts[part].class.lineage.iter();
        lineage
            .filter_map(|id| compositions.by_part.get(&self.by_id[id]))
            .flatten()
            .copied()
            .collect()
    }

    /// An owner may be of any subclass, and is then a part wherever an ancestor of that subclass is. So
    /// each class has a node for going down the hierarchy and one for going up.
    fn cycles(&self, compositions: &Compositions, associations: &[Association]) -> Vec<Vec<usize>> {
        let count = compositions.all.len();
        let down = |draft: DraftIndex| (count + 2 * draft) as u32;
        let up = |draft: DraftIndex| down(draft) + 1;
        let mut edges = Vec::new();
        for (composition, &(index, side)) in compositions.all.iter().enumerate() {
            let ends = &associations[index].ends;
            edges.push((up(ends[1 - side].class), composition as u32));
            edges.push((composition as u32, down(ends[side].class)));
        }
        for (child, draft) in self.drafts.iter().enumerate() {
            edges.push((down(child), up(child)));
            for parent in draft.class.parents.iter().map(|id| self.by_id[id]) {
                edges.extend([(down(parent), down(child)), (up(child), up(parent))]);
            }
        }
        let groups = petgraph::algo::kosaraju_scc(&DiGraph::<(), ()>::from_edges(edges));
        let members = |group: Vec<NodeIndex>| {
            let mut members: Vec<_> =
                group.iter().map(|it| it.index()).filter(|&it| it < count).collect();
            members.sort_unstable();
            members
        };
        groups.into_iter().filter(|group| group.len() > 1).map(members).collect()
    }

    /// The roles must have been made.
    pub(super) fn imply_ownership(
        &mut self,
        compositions: &Compositions,
        associations: &[Association],
    ) {
        let roles = |builder: &Self, members: &[usize]| -> Arc<[_]> {
            let ends = members.iter().map(|&it| compositions.all[it]);
            let ids = ends.filter_map(|(index, side)| associations[index].ends[side].property);
            ids.filter(|&id| builder.property(id).role.is_some()).collect()
        };
        for part in 0..if compositions.all.is_empty() { 0 } else { self.drafts.len() } {
            let class = &self.drafts[part].class;
            if !compositions.by_part.contains_key(&part) && class.parents.len() < 2 {
                continue;
            }
            let owners = roles(self, &self.owners_of(part, compositions));
            if owners.len() > 1
                || owners.iter().any(|&id| self.property(id).declared.is_collection())
            {
                self.imply(class.id, Implied::OneOwner(owners));
            }
        }
        for cycle in &compositions.cycles {
            let (index, side) = compositions.all[cycle[0]];
            self.forbid_cycle(roles(self, cycle), associations[index].ends[side].site);
        }
    }

    /// Every object on a cycle is an owner, so the invariant goes to the owners' classes.
    fn forbid_cycle(&mut self, roles: Arc<[PropertyId]>, site: Site) {
        let owners = roles.iter().filter_map(|&id| self.property(id).declared.ty.class());
        let owners: Vec<_> = owners.unique().collect();
        let Some(&first) = owners.first() else { return };
        let is_shared =
            |id: &&ClassId| owners.iter().all(|&owner| self.class(owner).lineage.contains(id));
        let common = self.class(first).lineage.iter().find(is_shared).copied();
        if common.is_none() && owners.len() > MAX_UNRELATED_OWNERS {
            let message = format!(
                "more than {MAX_UNRELATED_OWNERS} classes can own one another through this composition, so cycles of ownership are not checked"
            );
            let found = Diagnostic::warning(Code::IgnoredText, site.range, message);
            let found = found.with_help("Give those classes a common ancestor.");
            return self.report_if_typed(site.sheet, self.by_id[&first], found);
        }
        for class in common.map_or(owners, |common| vec![common]) {
            self.imply(class, Implied::NoCycle { roles: roles.clone(), common });
        }
    }
}
