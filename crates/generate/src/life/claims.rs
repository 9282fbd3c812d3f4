//! Guesses at what always holds between steps. Each is true in the states that have been explored.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use itertools::Itertools;
use oclave_eval::run::Machine;
use oclave_flow::NodeKind;
use oclave_model::ir::{Builtin, Classes, Expr, Literal, Type};
use oclave_solve::Layout;

use super::arguments::{comparisons, mentions};
use super::space::Space;
use super::start::state_properties;
use super::step::value_of;

/// The guesses are tried on the earliest states and the latest.
const SAMPLES: usize = 400;
/// Sums and differences are guessed at among so many numbers.
const RELATED_NUMBERS: usize = 4;
const CLAIM_LIMIT: usize = 400;

#[derive(Clone)]
pub(super) struct Claim {
    /// False says that no run gets there.
    pub(super) fact: Expr,
    /// Where it holds, unless that is everywhere.
    pub(super) station: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    /// What holds in every state.
    Coarse,
    /// Also what holds at each station, and between two numbers.
    Fine,
}

pub(super) fn claims(space: &Space<'_>, layout: &Layout, detail: Detail) -> Vec<Claim> {
    let count = space.runs.len();
    let visits =
        space.frontier.stations.values().flat_map(|visits| [visits.first, visits.farthest]);
    let sample =
        (1..count).filter(|&state| state < SAMPLES || state + SAMPLES > count).chain(visits);
    let mut by_station = BTreeMap::<usize, Vec<&Machine<'_>>>::new();
    for machine in sample.unique().map(|state| &space.runs[state].machine) {
        if let Some(station) = layout.stations.get_index_of(&(machine.at, machine.control.clone()))
        {
            by_station.entry(station).or_default().push(machine);
        }
    }
    let vocabulary = Vocabulary::new(space, detail);
    let everywhere = vocabulary.facts(&by_station.values().flatten().copied().collect_vec());
    let mut claims =
        Vec::from_iter(everywhere.iter().map(|it| Claim { fact: it.clone(), station: None }));
    let unreached = (0..layout.stations.len()).filter(|station| !by_station.contains_key(station));
    claims.extend(unreached.map(|it| Claim { fact: Expr::boolean(false), station: Some(it) }));
    for (&station, machines) in by_station.iter().filter(|_| detail == Detail::Fine) {
        if claims.len() > CLAIM_LIMIT {
            break;
        }
        let own = vocabulary.facts(machines).into_iter().filter(|fact| !everywhere.contains(fact));
        claims.extend(own.map(|fact| Claim { fact, station: Some(station) }));
    }
    claims.truncate(CLAIM_LIMIT);
    claims
}

#[derive(Default)]
struct Vocabulary {
    numbers: Vec<Expr>,
    conditions: IndexSet<Expr>,
}

impl Vocabulary {
    fn new(space: &Space<'_>, detail: Detail) -> Self {
        let (model, vag) = (space.stepper.model, space.stepper.vag);
        let mut vocabulary = Self::default();
        let written = oclave_coverage::written_properties(model, vag);
        for (property, value, default) in state_properties(model, vag) {
            let is_constant = property.is_static && property.is_read_only;
            if written.contains(&property.id) || default.is_some() && !is_constant {
                vocabulary.describe(value, property.declared.is_nullable(), model);
            }
        }
        let lasting = vag.lasting_variables();
        for &slot in lasting.iter().filter(|&&slot| !vag.shape.queues.contains(&(slot as u32))) {
            let variable = &vag.variables[slot];
            let value =
                Expr::variable(slot as u32, variable.name.clone(), variable.declared.ty.clone());
            vocabulary.describe(value, true, model);
        }
        let guards = vag.graph.node_weights().filter_map(|node| match &node.kind {
            NodeKind::Decision(guard) => Some(guard),
            _ => None,
        });
        let is_lasting =
            |side: &Expr| !mentions(side, |slot| slot != 0 && !lasting.contains(&slot));
        for sides in comparisons(guards).into_iter().filter(|sides| sides.iter().all(is_lasting)) {
            use Builtin::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
            let is_ordered = matches!(sides[0].ty, Type::Integer | Type::Real);
            let relations = [Equal, NotEqual, LessOrEqual, GreaterOrEqual, Less, Greater];
            let relations = relations.into_iter().take(if is_ordered { 6 } else { 2 });
            vocabulary.conditions.extend(relations.map(|it| Expr::test(it, sides.to_vec())));
        }
        let related = vocabulary.numbers.iter().take(RELATED_NUMBERS).cloned().collect_vec();
        for (one, other) in related.iter().tuple_combinations().filter(|_| detail == Detail::Fine) {
            let both = |it| Expr::builtin(it, [one.clone(), other.clone()], Type::Integer);
            vocabulary.numbers.extend([Builtin::Subtract, Builtin::Add].map(both));
        }
        vocabulary
    }

    fn describe(&mut self, value: Expr, may_be_null: bool, classes: &dyn Classes) {
        let mut either_way =
            |it: Expr| self.conditions.extend([it.clone(), Expr::test(Builtin::Not, [it])]);
        if may_be_null {
            either_way(Expr::test(Builtin::IsUndefined, [value.clone()]));
        }
        match value.ty {
            Type::Boolean => either_way(value),
            Type::Integer => self.numbers.push(value),
            Type::Collection(..) => {
                self.numbers.push(Expr::builtin(Builtin::Size, [value], Type::Integer))
            }
            Type::Enum(class) => {
                let literals = 0..classes.class(class).literals.len() as u32;
                let literals =
                    literals.map(|it| Expr::literal(Literal::Enum(class, it), value.ty.clone()));
                self.conditions
                    .extend(literals.map(|it| Expr::test(Builtin::NotEqual, [value.clone(), it])));
            }
            _ => {}
        }
    }

    /// What can be said of all of these states.
    fn facts(&self, machines: &[&Machine<'_>]) -> IndexSet<Expr> {
        let mut facts = IndexSet::new();
        for number in &self.numbers {
            let values =
                machines.iter().map(|it| value_of(it, number, &it.frame)?.as_i64().map(i128::from));
            let values: Vec<_> = values.collect::<Option<_>>().unwrap_or_default();
            let Some((&least, &greatest)) = values.iter().minmax().into_option() else { continue };
            let compared =
                |relation, side: &Expr, to| Expr::test(relation, [side.clone(), Expr::integer(to)]);
            facts.insert(compared(Builtin::GreaterOrEqual, number, least));
            facts.insert(compared(Builtin::LessOrEqual, number, greatest));
            let stride =
                values.iter().fold(0, |stride, value| common_divisor(stride, value - least));
            if stride > 1 {
                let offset = Expr::builtin(
                    Builtin::Subtract,
                    [number.clone(), Expr::integer(least)],
                    Type::Integer,
                );
                let offset = if least % stride == 0 { number.clone() } else { offset };
                let rest =
                    Expr::builtin(Builtin::Mod, [offset, Expr::integer(stride)], Type::Integer);
                facts.insert(compared(Builtin::Equal, &rest, 0));
            }
        }
        let holds = |fact: &&Expr| {
            machines.iter().all(|it| value_of(it, fact, &it.frame).is_some_and(|it| it.is_true()))
        };
        facts.extend(self.conditions.iter().filter(holds).cloned());
        facts
    }
}

fn common_divisor(one: i128, other: i128) -> i128 {
    if other == 0 { one } else { common_divisor(other, one % other) }
}
