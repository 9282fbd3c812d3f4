//! Generalisation: parents, children and lineages, with no cycle.

use itertools::Itertools;
use oclave_syntax::diagram::structure::{Head, Relation};
use rustc_hash::FxHashMap;

use super::builder::{Builder, DraftIndex, Site};
use crate::ir::{ClassId, ClassKind};
use crate::{Code, Diagnostic};

/// Every class lists its ancestors, so an unbounded chain would take quadratic memory.
const MAX_ANCESTORS: usize = 256;

pub(super) struct Generalisation {
    child: DraftIndex,
    parent: DraftIndex,
    site: Site,
}

impl Generalisation {
    pub(super) fn of(sheet: usize, relation: &Relation, ends: [DraftIndex; 2]) -> Option<Self> {
        let [parent, child] = match (relation.left.head, relation.right.head) {
            (Head::Triangle, Head::Triangle) => return None,
            (Head::Triangle, _) => ends,
            (_, Head::Triangle) => [ends[1], ends[0]],
            _ => return None,
        };
        Some(Self { child, parent, site: Site { sheet, range: relation.range } })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    New,
    Open,
    Done,
}

impl Builder<'_> {
    /// Those written with `extends` and `implements`.
    pub(super) fn declared_generalisations(&mut self) -> Vec<Generalisation> {
        let mut found = Vec::new();
        for child in 0..self.drafts.len() {
            for index in 0..self.drafts[child].entities.len() {
                let (sheet, entity) = self.drafts[child].entities[index];
                let extended = entity.extends.iter().map(|name| (name, false));
                for (name, is_interface) in
                    extended.chain(entity.implements.iter().map(|name| (name, true)))
                {
                    let Some(parent) = self.mention(sheet, name, entity.package) else { continue };
                    if is_interface && self.drafts[parent].entities.is_empty() {
                        self.drafts[parent].class.kind = ClassKind::Interface;
                    }
                    found.push(Generalisation {
                        child,
                        parent,
                        site: Site { sheet, range: name.range },
                    });
                }
            }
        }
        found
    }

    /// Returns all classes, each after its ancestors.
    pub(super) fn build_hierarchy(&mut self, mut links: Vec<Generalisation>) -> Vec<DraftIndex> {
        links.sort_by_key(|link| link.child);
        let of = |child| {
            let rest = &links[links.partition_point(|link| link.child < child)..];
            rest.iter().take_while(move |link| link.child == child)
        };
        let mut visits = vec![Visit::New; self.drafts.len()];
        let mut order = Vec::with_capacity(self.drafts.len());
        let mut path = Vec::new();
        for root in 0..self.drafts.len() {
            if visits[root] == Visit::New {
                visits[root] = Visit::Open;
                path.push((root, of(root)));
            }
            while let Some((child, rest)) = path.last_mut() {
                let child = *child;
                match rest.next().map(|link| (link, visits[link.parent])) {
                    Some((link, Visit::New)) => {
                        visits[link.parent] = Visit::Open;
                        path.push((link.parent, of(link.parent)));
                    }
                    Some((link, Visit::Open)) => self.report_cycle(link),
                    Some((_, Visit::Done)) => {}
                    None => {
                        self.inherit(
                            child,
                            of(child).filter(|link| visits[link.parent] == Visit::Done),
                        );
                        visits[child] = Visit::Done;
                        order.push(child);
                        path.pop();
                    }
                }
            }
        }
        order
    }

    fn inherit<'a>(&mut self, child: DraftIndex, links: impl Iterator<Item = &'a Generalisation>) {
        let id = self.drafts[child].class.id;
        let mut lineage = vec![id];
        for link in links {
            let parent = &self.drafts[link.parent].class;
            let parent_id = parent.id;
            if self.drafts[child].class.parents.contains(&parent_id) {
                continue;
            }
            let new =
                parent.lineage.iter().filter(|it| !lineage.contains(it)).copied().collect_vec();
            if lineage.len() + new.len() > MAX_ANCESTORS + 1 {
                let message = format!("a class may have at most {MAX_ANCESTORS} ancestors");
                let found = Diagnostic::error(Code::IgnoredText, link.site.range, message);
                self.report(link.site.sheet, child, found.with_help("Flatten the hierarchy."));
                continue;
            }
            lineage.extend(new);
            self.drafts[child].class.parents.push(parent_id);
            self.drafts[link.parent].class.children.push(id);
        }
        if self.drafts[child].class.parents.len() > 1 {
            self.sort_nearest_first(&mut lineage);
        }
        self.drafts[child].class.lineage = lineage;
    }

    /// By the longest way to each ancestor, so that an override always comes before what it overrides.
    fn sort_nearest_first(&self, lineage: &mut [ClassId]) {
        let mut descending = lineage.to_vec();
        descending[1..].sort_by_key(|&id| std::cmp::Reverse(self.class(id).lineage.len()));
        let mut distances = FxHashMap::from_iter([(lineage[0], 0)]);
        for id in descending {
            let next = distances[&id] + 1;
            for &parent in &self.class(id).parents {
                distances.entry(parent).and_modify(|it| *it = next.max(*it)).or_insert(next);
            }
        }
        lineage.sort_by_key(|id| distances[id]);
    }

    fn report_cycle(&mut self, link: &Generalisation) {
        let [child, parent] = [link.child, link.parent].map(|draft| &self.drafts[draft].class.name);
        let message = if child == parent {
            format!("`{child}` inherits from itself")
        } else {
            format!("`{child}` inherits from `{parent}`, which already inherits from `{child}`")
        };
        let found = Diagnostic::error(Code::InheritanceCycle, link.site.range, message)
            .with_help("Remove or reverse one generalisation. The triangle stands at the parent.");
        self.report(link.site.sheet, link.child, found);
    }
}
