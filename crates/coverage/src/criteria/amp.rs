//! `amp`: all message paths.

use itertools::Itertools;
use oclave_flow::{EdgeIndex, ElementId, PATH_LIMIT, Path, Vag, paths};

use super::Demand;
use crate::Goal;

pub(super) fn demands(vag: &Vag) -> Vec<Demand> {
    let found = paths(vag);
    let total = found.beyond_limit.flatten().map(|count| count.to_string());
    let has_behaviour = vag.elements.len() > 1;
    found
        .listed
        .into_iter()
        .filter(|_| has_behaviour)
        .map(|path| demand(vag, path, total.as_deref()))
        .collect()
}

fn demand(vag: &Vag, path: Path, total: Option<&str>) -> Demand {
    let turns = path.novelty.map_or(&path.turns[..], |novelty| &path.turns[novelty..=novelty]);
    let branch =
        |&turn: &EdgeIndex| vag.graph[turn].element.or(vag.graph[vag.target(turn)].element);
    let branches: Vec<ElementId> = turns.iter().filter_map(branch).collect();
    let runs = || branches.iter().dedup_with_count().map(|(count, &id)| (count, vag.element(id)));
    let key = runs()
        .map(
            |(count, it)| {
                if count > 1 { format!("{}_x{count}", it.key) } else { it.key.to_string() }
            },
        )
        .join("+");
    let words =
        runs()
            .map(|(count, it)| {
                if count > 1 {
                    format!("{} ({count} times)", it.label)
                } else {
                    it.label.to_string()
                }
            })
            .join(", then ");
    let (key, description) = match total {
        Some(total) => (
            key,
            format!(
                "a basis path where {words} ({total} paths are more than the limit of {PATH_LIMIT})"
            ),
        ),
        None if branches.is_empty() => ("only_path".into(), "the only path".into()),
        None => (key, words),
    };
    let element = branches.last().copied().unwrap_or(ElementId::DIAGRAM);
    Demand { key: key.into(), element, description, goal: Goal::Follow(path) }
}
