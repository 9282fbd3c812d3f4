//! Every run through a [`Layout`] at once.

use oclave_coverage::Goal;
use oclave_eval::Value;
use oclave_flow::{Node, NodeKind, Vag};
use oclave_model::ir::{Declared, Expr, Multiplicity};

use super::layout::{Layout, Place, Role};
use super::{Arrival, Runs, Walk};
use crate::{Encoder, Sort, State, Symbolic, Term};

pub struct Steps {
    /// Its goals count only after the layout's route.
    pub runs: Runs,
    /// The run begins at the start of the graph.
    pub is_opening: Term,
    /// The run gets to the end of the route.
    pub is_followed: Term,
    /// For each station, whether the run begins there. Empty unless the layout is of any step.
    pub departures: Vec<Term>,
    /// For each station, whether the run's last step ends there.
    pub arrivals: Vec<Term>,
    /// For each place where the run may stop, that it does not go on from there.
    pub stops: Vec<Term>,
    pub before: Moment,
    pub after: Moment,
}

pub struct Moment {
    frame: Vec<Symbolic>,
    state: State,
}

impl Moment {
    pub fn satisfies(&self, encoder: &mut Encoder<'_>, condition: &Expr) -> Term {
        let value = encoder.expression(condition, &self.frame, self.state, self.state);
        encoder.is_true(&value)
    }
}

impl Steps {
    pub fn encode(
        encoder: &mut Encoder<'_>,
        (vag, layout): (&Vag, &Layout),
        goals: &[&Goal],
    ) -> Self {
        let mut walk = Walk::new(encoder, vag, goals);
        let terms = walk.encoder.terms;
        let mut pending: Vec<Option<Arrival>> = vec![None; layout.places.len()];
        let entries = walk.entries(layout.entries.len());
        for (&entry, &guard) in layout.entries.iter().zip(&entries) {
            pending[entry] = Some(Arrival { guard, ..Arrival::default() });
        }
        let before = Moment { frame: walk.frame.clone(), state: walk.state };
        let mut arrivals = vec![Term::FALSE; layout.stations.len()];
        let (mut is_followed, mut stops) = (Term::FALSE, Vec::new());
        for &index in &layout.order {
            let place = &layout.places[index];
            let Some(mut here) = pending[index].take().filter(|_| !walk.encoder.is_too_large())
            else {
                continue;
            };
            if index == layout.open && layout.entries.len() == 1 {
                is_followed = here.guard;
                walk.runs.meets.fill(Term::FALSE);
                walk.runs.meets_without_fault.fill(Term::FALSE);
            }
            let guards = walk.pass(place, &mut here);
            match place.role {
                Role::Arrival(Some(station)) => {
                    arrivals[station] = terms.or(arrivals[station], here.guard)
                }
                Role::Departure { may_stop: true } => {
                    stops.push(terms.not(terms.any(guards.iter().copied())))
                }
                _ => {}
            }
            for (way, guard) in place.ways.iter().zip(guards).filter(|(_, it)| *it != Term::FALSE) {
                let element = way.edge.and_then(|edge| vag.graph[edge].element);
                walk.reach(element, guard);
                match way.to.map(|to| &mut pending[to]) {
                    None => walk.runs.is_cut = terms.or(walk.runs.is_cut, guard),
                    Some(Some(arrival)) => arrival.guard = terms.or(arrival.guard, guard),
                    Some(empty) => {
                        let element = element.or(here.element);
                        *empty = Some(Arrival { guard, element, ..here.clone() });
                    }
                }
            }
        }
        let (is_opening, departures) = (entries[0], entries[1..].to_vec());
        let after = Moment { frame: walk.frame, state: walk.state };
        Self {
            runs: walk.runs,
            is_opening,
            is_followed,
            departures,
            arrivals,
            stops,
            before,
            after,
        }
    }
}

impl Walk<'_, '_> {
    /// Which of several entries a run takes. At all but the first, what outlasts a step may hold anything.
    fn entries(&mut self, count: usize) -> Vec<Term> {
        if count == 1 {
            return vec![Term::TRUE];
        }
        let terms = self.encoder.terms;
        let choice = terms.variable(Sort::Integer);
        let entries: Vec<_> = (0..count).map(|it| terms.equal(choice, terms.integer(it))).collect();
        for slot in self.vag.lasting_variables() {
            let variable = &self.vag.variables[slot];
            let mut declared = Declared::plain(variable.declared.ty.clone());
            if !declared.is_collection() {
                declared.multiplicity = Multiplicity::OPTIONAL;
            }
            let any = match self.vag.shape.queues.contains(&(slot as u32)) {
                true => self.encoder.constant(&Value::absent(&declared)),
                false => self.encoder.input(&variable.name, &declared, self.state),
            };
            self.frame[slot] = self.encoder.ite(entries[0], &self.frame[slot], &any);
        }
        entries
    }

    /// Gives the condition under which a run takes each way.
    fn pass(&mut self, place: &Place, here: &mut Arrival) -> Vec<Term> {
        let node = &self.vag.graph[place.node];
        let exits = place.ways.iter().filter_map(|way| way.edge);
        let among = |kind| Node { exits: exits.clone().collect(), ..Node::new(kind, None) };
        match (place.role, &node.kind) {
            (Role::Departure { may_stop }, _) => {
                self.pick(&among(if may_stop { NodeKind::Wait } else { NodeKind::Choice }), here)
            }
            (_, NodeKind::Decision(_)) => {
                let both = self.visit(place.node, here);
                exits.map(|exit| both[usize::from(exit != node.exits[0])]).collect()
            }
            (_, kind) => {
                self.enter(place.node, here);
                match kind {
                    NodeKind::Choice => self.pick(&among(NodeKind::Choice), here),
                    _ => vec![here.guard; place.ways.len()],
                }
            }
        }
    }
}
