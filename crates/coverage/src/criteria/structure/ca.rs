//! `ca`: each partition of a class's attributes, and combinations of those that no rule forbids.

use itertools::Itertools;
use oclave_model::Symbol;
use oclave_model::ir::Class;

use super::partitions::{Partition, categories};
use super::terms::all;
use super::{Demand, Structure};
use crate::{Goal, Population};

/// Up to this many combinations make a full product. Beyond it, they are taken in pairs.
const SMALL_PRODUCT: usize = 24;
/// Pairs grow with the square, so only the first categories take part, and only those of a modest size.
const COMBINED_CATEGORIES: usize = 8;
const COMBINED_PARTITIONS: usize = 12;
/// How many objects of a class one test may have, so that it meets several combinations.
const ROOM: u32 = 4;

pub(super) fn demands(structure: &Structure<'_>) -> Vec<Demand> {
    let mut demands = Vec::new();
    for class in structure.classes() {
        let categories = categories(structure, class);
        demands.extend(categories.iter().flatten().map(|partition| demand(class, &[partition])));
        demands.extend(combinations(&categories).iter().map(|parts| demand(class, parts)));
    }
    demands
}

fn combinations(categories: &[Vec<Partition>]) -> Vec<Vec<&Partition>> {
    let valid =
        categories.iter().map(|all| all.iter().filter(|it| it.breaks.is_none()).collect_vec());
    let varied = valid.filter(|it| (2..=COMBINED_PARTITIONS).contains(&it.len()));
    let varied = varied.take(COMBINED_CATEGORIES).collect_vec();
    let is_small = varied.iter().map(Vec::len).product::<usize>() <= SMALL_PRODUCT;
    let width = if is_small { varied.len().max(2) } else { 2 };
    varied
        .into_iter()
        .combinations(width)
        .flat_map(|it| it.into_iter().multi_cartesian_product())
        .collect()
}

fn demand(class: &Class, parts: &[&Partition]) -> Demand {
    let attributes = parts.iter().filter_map(|part| part.attribute).map(Symbol::Property);
    let mut about = attributes.collect_vec();
    about.insert(if parts.len() == 1 { about.len() } else { 0 }, Symbol::Class(class.id));
    let condition = all(parts.iter().map(|part| part.condition.clone()));
    Demand {
        key: parts.iter().map(|part| part.key(class)).join("+"),
        about,
        description: format!(
            "in some `{}`, {}",
            class.name,
            parts.iter().map(|part| &part.words).format(" and ")
        ),
        goal: Goal::Have(Population {
            needs: parts.iter().filter_map(|part| part.needs).chain([(class.id, ROOM)]).collect(),
            forbidden_by: parts.iter().find_map(|part| part.breaks),
            ..Population::of(class.id, condition)
        }),
    }
}
