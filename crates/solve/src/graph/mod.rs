//! Every run of a graph at once. Each place of the unrolled graph gets the condition under which a run
//! passes it, and each write is guarded by that, so paths need no merging and are never listed.

mod calls;
mod layout;
mod nodes;
mod steps;
mod witness;

use oclave_coverage::Goal;
use oclave_eval::Value;
use oclave_eval::run::Cause;
use oclave_flow::{
    Control, ElementId, NodeIndex, NodeKind, Path, Proposition, Target, Unrolled, Vag, leading_to,
};
use oclave_model::ir::Expr;
use rustc_hash::FxHashMap;

pub use layout::{Layout, Station};
pub use steps::{Moment, Steps};
pub use witness::script_of;

use crate::{Encoder, Observation, State, Symbolic, Term};

pub struct Runs {
    /// For each goal, whether a run meets it, regardless of any failure.
    pub meets: Vec<Term>,
    /// The same, before any design fault.
    pub meets_without_fault: Vec<Term>,
    pub checks: Vec<Check>,
    /// The run goes round some loop more often than is written out.
    pub is_cut: Term,
    /// The model fixes everything that the run does.
    pub is_determined: Term,
    pub observations: Vec<Observation>,
}

/// Something that the evaluator checks.
pub struct Check {
    pub cause: Cause,
    pub element: ElementId,
    /// True also where a run does not come by.
    pub holds: Term,
    /// It is the run's first failure.
    pub fails_first: Term,
}

impl Runs {
    pub fn encode(
        encoder: &mut Encoder<'_>,
        (vag, unrolled): (&Vag, &Unrolled),
        goals: &[&Goal],
    ) -> Self {
        let mut walk = Walk::new(encoder, vag, goals);
        let mut arrivals: Vec<Option<Arrival>> = vec![None; unrolled.places.len()];
        arrivals[0] = Some(Arrival { guard: Term::TRUE, ..Arrival::default() });
        let (mut taken, mut cuts) = (Vec::with_capacity(arrivals.len()), Vec::new());
        let terms = walk.encoder.terms;
        for (index, place) in unrolled.places.iter().enumerate() {
            let Some(mut here) = arrivals[index].take().filter(|_| !walk.encoder.is_too_large())
            else {
                taken.push(vec![Term::FALSE; place.ways.len()]);
                continue;
            };
            let exits = walk.visit(place.node, &mut here);
            for (way, &guard) in
                place.ways.iter().zip(&exits).filter(|(_, guard)| **guard != Term::FALSE)
            {
                let element = vag.graph[way.edge].element;
                walk.reach(element, guard);
                match way.to {
                    Target::Cut => cuts.push((vag.target(way.edge), guard)),
                    Target::Place(to) => match &mut arrivals[to] {
                        Some(arrival) => arrival.guard = terms.or(arrival.guard, guard),
                        empty => {
                            *empty = Some(Arrival {
                                guard,
                                element: element.or(here.element),
                                ..here.clone()
                            })
                        }
                    },
                }
            }
            taken.push(exits);
        }
        for (index, goal) in goals.iter().enumerate() {
            let met = match goal {
                Goal::Follow(path) => {
                    terms.all(along(path, vag, unrolled).map(|(place, way)| taken[place][way]))
                }
                // A proof may leave out no run, and past a cut a run could go anywhere that lies ahead.
                _ if !walk.encoder.is_bounded() && !cuts.is_empty() => {
                    let leads = leading_to(vag, nodes_of(goal, vag).into_iter());
                    terms.any(
                        cuts.iter()
                            .filter(|(node, _)| leads[node.index()])
                            .map(|(_, guard)| *guard),
                    )
                }
                _ => continue,
            };
            walk.runs.meets[index] = terms.or(walk.runs.meets[index], met);
            walk.runs.meets_without_fault[index] =
                terms.or(walk.runs.meets_without_fault[index], met);
        }
        Runs { is_cut: terms.any(cuts.iter().map(|(_, guard)| *guard)), ..walk.runs }
    }
}

/// The places of a path, each with the position of the way that it takes there.
fn along<'a>(
    path: &'a Path,
    vag: &'a Vag,
    unrolled: &'a Unrolled,
) -> impl Iterator<Item = (usize, usize)> {
    let (mut turns, mut control, mut at) = (path.turns.iter(), Control::new(vag), Some(0));
    std::iter::from_fn(move || {
        let index = at?;
        let (place, node) = (&unrolled.places[index], &vag.graph[unrolled.places[index].node]);
        node.actions().for_each(|action| control.perform(action));
        let way = match node.kind {
            NodeKind::Switch(register) => control.read(register),
            _ if place.ways.len() > 1 => {
                turns.next().and_then(|turn| node.exits.iter().position(|exit| exit == turn))?
            }
            _ => 0,
        };
        at = match place.ways.get(way)? {
            oclave_flow::Way { to: Target::Place(to), is_endless: false, .. } => Some(*to),
            _ => None,
        };
        Some((index, way))
    })
}

fn nodes_of(goal: &Goal, vag: &Vag) -> Vec<NodeIndex> {
    match goal {
        Goal::Hold(nodes, _) => nodes.clone(),
        Goal::Reach(element) => {
            let has_it = |&node: &NodeIndex| {
                let node = &vag.graph[node];
                node.element == Some(*element)
                    || node.exits.iter().any(|&exit| vag.graph[exit].element == Some(*element))
            };
            vag.graph.node_indices().filter(has_it).collect()
        }
        _ => Vec::new(),
    }
}

/// How runs come to one place. All but the guard is the same whichever way they come.
#[derive(Clone)]
struct Arrival {
    guard: Term,
    element: Option<ElementId>,
    calls: Vec<std::rc::Rc<calls::OpenCall>>,
    /// For each variable that a loop goes through, how many of its elements have been taken.
    rounds: Vec<(u32, usize)>,
}

impl Default for Arrival {
    fn default() -> Self {
        Self { guard: Term::FALSE, element: None, calls: Vec::new(), rounds: Vec::new() }
    }
}

struct Walk<'w, 'e> {
    encoder: &'w mut Encoder<'e>,
    vag: &'w Vag,
    runs: Runs,
    frame: Vec<Symbolic>,
    state: State,
    registers: Vec<Term>,
    /// When each guard in words has been assumed with each value.
    remembered: FxHashMap<(Proposition, bool), Term>,
    /// Nothing has failed in the places so far.
    is_sound: Term,
    /// The same for design faults alone.
    is_faultless: Term,
    /// A contract has left a property open.
    has_open_property: Term,
    reach_goals: FxHashMap<ElementId, Vec<usize>>,
    hold_goals: FxHashMap<NodeIndex, Vec<(usize, &'w Expr)>>,
}

impl<'w, 'e> Walk<'w, 'e> {
    fn new(encoder: &'w mut Encoder<'e>, vag: &'w Vag, goals: &[&'w Goal]) -> Self {
        let unmet = vec![Term::FALSE; goals.len()];
        let runs = Runs {
            meets: unmet.clone(),
            meets_without_fault: unmet,
            checks: Vec::new(),
            is_cut: Term::FALSE,
            is_determined: Term::TRUE,
            observations: Vec::new(),
        };
        let mut walk = Self {
            frame: vec![encoder.constant(&Value::Null); vag.variables.len()],
            state: encoder.start(),
            registers: vec![encoder.terms.integer(0); vag.registers as usize],
            encoder,
            vag,
            runs,
            remembered: FxHashMap::default(),
            is_sound: Term::TRUE,
            is_faultless: Term::TRUE,
            has_open_property: Term::FALSE,
            reach_goals: FxHashMap::default(),
            hold_goals: FxHashMap::default(),
        };
        for (index, goal) in goals.iter().enumerate() {
            match goal {
                Goal::Reach(element) => walk.reach_goals.entry(*element).or_default().push(index),
                Goal::Hold(nodes, test) => nodes
                    .iter()
                    .for_each(|&node| walk.hold_goals.entry(node).or_default().push((index, test))),
                _ => {}
            }
        }
        if let Some(subject) = vag.variables.first() {
            walk.frame[0] = walk.encoder.input(&subject.name, &subject.declared, walk.state);
            walk.observe(witness::Tag::Subject, Term::TRUE, walk.frame[0].clone());
        }
        walk
    }

    fn reach(&mut self, element: Option<ElementId>, guard: Term) {
        let goals = element.and_then(|element| self.reach_goals.get(&element)).cloned();
        goals.into_iter().flatten().for_each(|goal| self.meet(goal, guard));
    }

    fn meet(&mut self, goal: usize, condition: Term) {
        let terms = self.encoder.terms;
        self.runs.meets[goal] = terms.or(self.runs.meets[goal], condition);
        self.runs.meets_without_fault[goal] =
            terms.or(self.runs.meets_without_fault[goal], terms.and(condition, self.is_faultless));
    }

    fn check(
        &mut self,
        (guard, element): (Term, Option<ElementId>),
        cause: Cause,
        condition: Term,
    ) {
        let terms = self.encoder.terms;
        let holds = terms.implies(guard, condition);
        if holds != Term::TRUE {
            let element = element.unwrap_or(ElementId::DIAGRAM);
            self.runs.checks.push(Check {
                cause,
                element,
                holds,
                fails_first: terms.and_not(self.is_sound, holds),
            });
            self.is_sound = terms.and(self.is_sound, holds);
            if cause.is_design_fault() {
                self.is_faultless = terms.and(self.is_faultless, holds);
            }
        }
    }

    fn leave_open(&mut self, condition: Term) {
        self.runs.is_determined = self.encoder.terms.and_not(self.runs.is_determined, condition);
    }

    /// Encodes what only runs that meet `guard` evaluate.
    fn guarded<T>(
        &mut self,
        guard: Term,
        encode: impl FnOnce(&mut Encoder<'e>, &mut [Symbolic]) -> T,
    ) -> T {
        let frame = &mut self.frame;
        let (result, is_ambiguous) = self
            .encoder
            .with_ambiguity(|encoder| encoder.under(guard, |encoder| encode(encoder, frame)));
        self.leave_open(self.encoder.terms.and(guard, is_ambiguous));
        result
    }

    fn value(&mut self, guard: Term, expr: &Expr) -> Symbolic {
        let state = self.state;
        self.guarded(guard, |encoder, frame| encoder.expression(expr, frame, state, state))
    }

    fn set(&mut self, guard: Term, slot: u32, value: &Symbolic) {
        let old = &self.frame[slot as usize];
        // No run reads a variable that it has not written, so the first write needs no guard. A lifeline
        // and a timer are the exceptions: whether they are null is asked.
        let declared = &self.vag.variables[slot as usize].declared;
        let is_first = self.encoder.is_null(old) == Term::TRUE
            && declared.ty.class().is_none()
            && !declared.is_nullable();
        self.frame[slot as usize] =
            if is_first { value.clone() } else { self.encoder.ite(guard, value, old) };
    }
}
