//! From a graph to the obligations of each criterion, one criterion a file.

mod amp;
mod boundary;
mod clauses;
mod coll;
mod complete_sequence;
mod discard;
mod elements;
mod fp;
mod invalid;
mod structure;
mod transition_pair;

use std::sync::Arc;

use oclave_flow::{ElementId, ElementKind, Kind, Vag};
use oclave_model::Name;
use oclave_model::ir::{Classes, Model};
use rustc_hash::FxHashMap;

pub(crate) use self::clauses::guards;
pub(crate) use self::structure::class_obligations;
use crate::{Criterion, Goal, Obligation};

/// What a criterion reads.
pub(crate) struct Behaviour<'a> {
    pub(crate) vag: &'a Vag,
    pub(crate) classes: &'a dyn Classes,
    /// Only for a criterion that reads contracts, since it then depends on all of them.
    pub(crate) model: &'a dyn Fn() -> Arc<Model>,
}

/// An obligation that has yet to get its id.
struct Demand {
    key: Name,
    element: ElementId,
    description: String,
    goal: Goal,
}

pub(crate) fn obligations_of(criterion: Criterion, behaviour: &Behaviour<'_>) -> Vec<Obligation> {
    let vag = behaviour.vag;
    let is_machine = vag.kind == Kind::StateMachine;
    let demands = match criterion {
        Criterion::Amp | Criterion::Eml if is_machine => Vec::new(),
        Criterion::Amp => amp::demands(vag),
        Criterion::Eml => elements::demands(vag, ElementKind::Message),
        Criterion::Cond => elements::demands(vag, ElementKind::Branch),
        Criterion::State => elements::demands(vag, ElementKind::State),
        Criterion::Transition => elements::demands(vag, ElementKind::Transition),
        Criterion::TransitionPair => transition_pair::demands(vag),
        Criterion::CompleteSequence => complete_sequence::demands(vag),
        Criterion::Discard => discard::demands(behaviour),
        Criterion::Fp => fp::demands(behaviour),
        Criterion::Coll => coll::demands(behaviour),
        Criterion::Boundary => boundary::demands(behaviour),
        Criterion::Invalid => invalid::demands(behaviour),
        Criterion::Aem | Criterion::Gn | Criterion::Ca => Vec::new(),
    };
    let mut ids = Ids::new(vag, criterion);
    let identified = |Demand { key, element, description, goal }| Obligation {
        id: ids.next(key),
        criterion,
        element,
        description,
        waiver: waiver(vag, criterion, element, &goal),
        goal,
    };
    demands.into_iter().map(identified).collect()
}

/// Numbers the keys that repeat.
struct Ids {
    prefix: String,
    counts: FxHashMap<Name, u32>,
}

impl Ids {
    fn new(vag: &Vag, criterion: Criterion) -> Self {
        Self { prefix: format!("{}/{}", vag.name, criterion.name()), counts: FxHashMap::default() }
    }

    fn next(&mut self, key: Name) -> Name {
        let count = *self.counts.entry(key.clone()).and_modify(|count| *count += 1).or_insert(1);
        let suffix = if count > 1 { format!("-{count}") } else { String::new() };
        format!("{}/{key}{suffix}", self.prefix).into()
    }
}

/// An `'@allow` names the criterion, or `uncovered` for all of them. One on a branch also covers the
/// paths through it, and `dead-guard` says that no test can take the branch.
fn waiver(vag: &Vag, criterion: Criterion, element: ElementId, goal: &Goal) -> Option<Name> {
    let turns = if let Goal::Follow(path) = goal { &path.turns[..] } else { &[] };
    let branches = turns.iter().filter_map(|&turn| vag.graph[turn].element);
    let holders = [element, ElementId::DIAGRAM].into_iter().chain(branches);
    let waivers =
        holders.map(|id| vag.element(id)).filter(|it| it.is_drawn).flat_map(|it| &it.waivers);
    let mut waivers = waivers
        .filter(|(code, _)| [criterion.name(), "uncovered", "dead-guard"].contains(&code.as_str()));
    waivers.next().map(|(_, reason)| reason.clone())
}
