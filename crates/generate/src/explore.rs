//! Tests for a sketched interaction or activity, which has no data: a search through its finitely many states.

use oclave_coverage::{Goal, Status};
use oclave_eval::run::{Machine, Move, Observer, Script, Stop};
use oclave_eval::{Configuration, Value};
use oclave_flow::{Control, EdgeIndex, ElementId, NodeIndex, Path};
use rustc_hash::FxHashSet;

use crate::subject::{Findings, Subject};

/// Concurrent regions multiply states.
const STATE_LIMIT: usize = 100_000;

pub(crate) fn search(subject: &Subject, open: &[usize]) -> Findings {
    let goal = |obligation: usize| &subject.measured.obligations[obligation].goal;
    let mut machine =
        Machine::new(&subject.model, subject.vag(), Configuration::default(), Value::Null);
    let mut reached = Reached::default();
    let start = match machine.start(&mut reached) {
        Ok(stop) => Walk { machine, stop, exits: Vec::new(), reached },
        Err(failure) => {
            let unmet = open
                .iter()
                .map(|&obligation| (obligation, Status::Unknown(failure.message.clone())));
            return Findings { scripts: Vec::new(), unmet: unmet.collect() };
        }
    };
    let wanted = open
        .iter()
        .filter_map(|&it| if let Goal::Reach(element) = goal(it) { Some(*element) } else { None });
    let mut explorer = Explorer {
        wanted: wanted.collect(),
        endless: FxHashSet::default(),
        is_exhaustive: true,
        scripts: Vec::new(),
    };
    for &obligation in open {
        if let Goal::Follow(path) = goal(obligation) {
            explorer.keep(start.clone().along(path));
        }
    }
    while let Some(tour) = explorer.tour(&start) {
        explorer.keep(tour);
    }
    let status = match explorer.is_exhaustive {
        true => Status::Infeasible("no sequence of events and choices leads there".into()),
        false => Status::Unknown(format!(
            "it was not reached within {STATE_LIMIT} states, or before a loop that never waits"
        )),
    };
    let is_unmet = |&&obligation: &&usize| matches!(goal(obligation), Goal::Reach(element) if explorer.wanted.contains(element));
    let unmet =
        open.iter().filter(is_unmet).map(|&obligation| (obligation, status.clone())).collect();
    Findings { scripts: explorer.scripts, unmet }
}

#[derive(Clone, Default)]
struct Reached(Vec<ElementId>);

impl Observer for Reached {
    fn node(&mut self, node: NodeIndex, machine: &Machine<'_>) {
        self.0.extend(machine.vag.graph[node].element);
    }

    fn edge(&mut self, edge: EdgeIndex, machine: &Machine<'_>) {
        self.0.extend(machine.vag.graph[edge].element);
    }
}

/// A test in the making.
#[derive(Clone)]
struct Walk<'a> {
    machine: Machine<'a>,
    stop: Stop,
    exits: Vec<EdgeIndex>,
    reached: Reached,
}

impl Walk<'_> {
    fn take(&mut self, exit: EdgeIndex) {
        self.exits.push(exit);
        self.stop = self.machine.take(exit, &mut self.reached).unwrap_or(Stop::End);
    }

    fn along(mut self, path: &Path) -> Self {
        let mut turns = path.turns.iter().copied().peekable();
        let mut waits = FxHashSet::default();
        loop {
            let exit = match self.machine.vag.graph[self.machine.at].exits[..] {
                _ if self.stop == Stop::End => None,
                // A path that never ends is over where it would wait at the same place again.
                [only] => Some(only).filter(|_| {
                    waits.insert(self.machine.at) || turns.peek().is_some() || path.ends
                }),
                _ => turns.next(),
            };
            let Some(exit) = exit else { return self };
            self.take(exit);
        }
    }
}

struct Explorer {
    wanted: FxHashSet<ElementId>,
    /// Moves after which the run never stops again. Finding one out is slow.
    endless: FxHashSet<(EdgeIndex, Control)>,
    /// No search has been cut short.
    is_exhaustive: bool,
    scripts: Vec<Script>,
}

impl Explorer {
    /// Goes from the start to the nearest thing that is wanted, and on to the next.
    fn tour<'a>(&mut self, start: &Walk<'a>) -> Option<Walk<'a>> {
        let mut walk = start.clone();
        let mut wanted = std::mem::take(&mut self.wanted);
        let before = wanted.len();
        let mut counted = 0;
        loop {
            walk.reached.0[counted..].iter().for_each(|element| _ = wanted.remove(element));
            counted = walk.reached.0.len();
            let is_wanted =
                |_, reached: &Reached| reached.0.iter().any(|element| wanted.contains(element));
            let Some(route) =
                (!wanted.is_empty()).then(|| self.nearest(&walk, is_wanted)).flatten()
            else {
                break;
            };
            route.into_iter().for_each(|exit| walk.take(exit));
        }
        self.wanted = wanted;
        (self.wanted.len() < before).then_some(walk)
    }

    /// Brings the walk to an end, or else to a wait, and makes it a test.
    fn keep(&mut self, mut walk: Walk<'_>) {
        let vag = walk.machine.vag;
        let goes_to_end = walk.stop != Stop::End;
        let ending =
            goes_to_end.then(|| self.nearest(&walk, |stop, _| stop == Stop::End)).flatten();
        let pause = || {
            (walk.stop == Stop::Choice)
                .then(|| self.nearest(&walk, |stop, _| stop != Stop::Choice))
                .flatten()
        };
        ending.or_else(pause).into_iter().flatten().for_each(|exit| walk.take(exit));
        walk.reached.0.iter().for_each(|element| _ = self.wanted.remove(element));
        let moves =
            walk.exits.iter().filter_map(|&exit| Move::taking(vag, exit, std::iter::empty()));
        self.scripts.push(Script { moves: moves.collect(), ..Script::default() });
    }

    /// The fewest moves whose last one satisfies `is_goal`.
    fn nearest(
        &mut self,
        from: &Walk<'_>,
        is_goal: impl Fn(Stop, &Reached) -> bool,
    ) -> Option<Vec<EdgeIndex>> {
        let mut found = vec![(from.machine.clone(), None)];
        let mut seen = FxHashSet::from_iter([(from.machine.at, from.machine.control.clone())]);
        let mut reached = Reached::default();
        let mut next = 0;
        while let Some((machine, _)) = found.get(next).cloned() {
            for exit in machine.open_exits() {
                if !self.endless.is_empty()
                    && self.endless.contains(&(exit, machine.control.clone()))
                {
                    continue;
                }
                let mut after = machine.clone();
                reached.0.clear();
                let Ok(stop) = after.take(exit, &mut reached) else {
                    self.endless.insert((exit, machine.control.clone()));
                    self.is_exhaustive = false;
                    continue;
                };
                if is_goal(stop, &reached) {
                    let back =
                        std::iter::successors(Some((next, exit)), |&(index, _)| found[index].1);
                    let mut route: Vec<_> = back.map(|(_, exit)| exit).collect();
                    route.reverse();
                    return Some(route);
                }
                if seen.insert((after.at, after.control.clone())) {
                    found.push((after, Some((next, exit))));
                }
            }
            next += 1;
            if found.len() > STATE_LIMIT {
                self.is_exhaustive = false;
                break;
            }
        }
        None
    }
}
