//! Design faults, each with the events that lead to it from the default values.

use itertools::Itertools;
use oclave_coverage::{Goal, Status};
use oclave_eval::run::{Cause, Failure, Player};
use oclave_flow::{EdgeIndex, ElementId, ElementKind, Guard, Kind, NodeKind, Stimulus, Vag};
use oclave_model::Code;
use oclave_solve::Solver;

use super::graph::Router;
use super::search::{Purpose, Search};
use super::step::nodes_after;
use crate::counterexample::circumstances;
use crate::faults::FAULT_LIMIT;
use crate::{Fault, Subject};

pub(crate) fn faults(subject: &Subject, solver: &Solver) -> Vec<Fault> {
    let vag = subject.vag();
    let kinds = [ElementKind::State, ElementKind::Transition, ElementKind::Branch];
    let elements = kinds
        .into_iter()
        .flat_map(|kind| vag.elements_of(kind))
        .map(|(id, _)| id)
        .sorted()
        .collect_vec();
    let goals = elements.iter().copied().map(Goal::Reach).collect_vec();
    let goals = goals.iter().collect_vec();
    let mut search = Search::new(subject, solver, &goals, Purpose::Faults);
    search.run();
    let findings = Findings {
        subject,
        elements: &elements,
        player: Player::new(&subject.model, vag),
        router: Router::from_origin(&search.space.graph),
        search: &search,
    };
    let mut faults = findings.dead_guards();
    faults.extend(findings.unreachable_states());
    faults.extend(findings.failures().take(FAULT_LIMIT));
    faults.extend(findings.dead_ends().take(FAULT_LIMIT));
    faults
}

pub(super) fn has_data(vag: &Vag, exit: EdgeIndex) -> bool {
    matches!(&vag.graph[exit].guard, Guard::Stimulus(Stimulus::Call { parameters, .. }) if !parameters.is_empty())
}

struct Findings<'a> {
    subject: &'a Subject,
    /// The element of each goal, sorted.
    elements: &'a [ElementId],
    search: &'a Search<'a>,
    player: Player<'a>,
    router: Router<'a>,
}

impl Findings<'_> {
    fn is_reached(&self, element: ElementId) -> bool {
        self.elements.binary_search(&element).is_ok_and(|goal| self.search.space.is_met[goal])
    }

    fn why_impossible(&self, element: ElementId) -> Option<&str> {
        match &self.search.verdicts[self.elements.binary_search(&element).ok()?] {
            Some(Status::Infeasible(reason)) => Some(reason),
            _ => None,
        }
    }

    /// A branch counts only if some run takes the other one. A transition's guard may well be always true.
    fn dead_guards(&self) -> Vec<Fault> {
        let vag = self.subject.vag();
        let decisions =
            vag.graph.node_weights().filter(|node| matches!(node.kind, NodeKind::Decision(_)));
        let pairs = decisions.filter_map(|node| {
            node.exits.iter().filter_map(|&it| vag.graph[it].element).collect_tuple()
        });
        let senses = if vag.kind == Kind::StateMachine { 1 } else { 2 };
        let branches =
            pairs.flat_map(|(one, other)| [(one, other), (other, one)].into_iter().take(senses));
        let dead = |(id, other): (ElementId, ElementId)| {
            let (reason, branch) = (self.why_impossible(id)?, vag.element(id));
            (branch.is_drawn && self.is_reached(other)).then(|| {
                let message = format!("no run takes the branch where `{}`: {reason}", branch.label);
                proved(Code::DeadGuard, id, message, "Mend the guard, or remove the branch.")
            })
        };
        branches.sorted().dedup().filter_map(dead).collect()
    }

    /// Only the first on each way. One that no arrow leads to is reported without the solver.
    fn unreachable_states(&self) -> Vec<Fault> {
        let vag = self.subject.vag();
        let waits = self
            .search
            .space
            .frontier
            .stations
            .keys()
            .map(|((wait, _), _)| *wait)
            .chain([vag.start()]);
        let exits = waits.unique().flat_map(|wait| &vag.graph[wait].exits).copied().collect_vec();
        let near = nodes_after(vag, &exits).into_iter().filter_map(|node| vag.graph[node].element);
        let unreachable = |id: ElementId| {
            let (reason, state) = (self.why_impossible(id)?, vag.element(id));
            let is_first = state.kind == ElementKind::State
                && state.parent.is_none_or(|it| self.is_reached(it));
            is_first.then(|| {
                let message = format!("`{}` can never be active: {reason}", state.label);
                proved(
                    Code::UnreachableState,
                    id,
                    message,
                    "Mend the guards on the way to it, or remove it.",
                )
            })
        };
        near.sorted().dedup().filter_map(unreachable).collect()
    }

    fn failures(&self) -> impl Iterator<Item = Fault> {
        let space = &self.search.space;
        space.failures.values().filter_map(|(state, input)| {
            let mut script = space.script(&self.router.way_to(*state));
            space.extend(&mut script, input);
            let mut trace = self.player.play(&script);
            let (_, mut failure) = trace.failure.clone()?;
            if failure.cause == Cause::Endless {
                failure = self.endless_loop(&trace.elements).unwrap_or(failure);
                trace.elements = trace.elements.into_iter().unique().collect();
            }
            Some(self.subject.fault(&failure, trace))
        })
    }

    fn endless_loop(&self, passed: &[ElementId]) -> Option<Failure> {
        let vag = self.subject.vag();
        let late = passed[passed.len() / 2..].iter().copied();
        let round = late
            .filter(|&it| vag.element(it).kind == ElementKind::Transition)
            .unique()
            .sorted()
            .collect_vec();
        let labels = round.iter().map(|&it| format!("`{}`", vag.element(it).label)).join(" and ");
        let message =
            format!("the machine keeps taking {labels}, and does not wait for an event again");
        Some(Failure { cause: Cause::Endless, element: *round.first()?, message })
    }

    /// The states in which the machine has not finished, and yet no event can make any transition fire.
    fn dead_ends(&self) -> impl Iterator<Item = Fault> {
        let (vag, space) = (self.subject.vag(), &self.search.space);
        let is_transition =
            |&element: &ElementId| vag.element(element).kind == ElementKind::Transition;
        let is_stuck = move |&state: &usize| {
            let wait = &vag.graph[space.runs[state].machine.at];
            let is_idle = |&arc: &usize| {
                let arc = &space.graph.arcs[arc];
                arc.to == state && !arc.met.iter().any(|&goal| is_transition(&self.elements[goal]))
            };
            let is_hopeless = |&exit: &EdgeIndex| {
                let elements =
                    nodes_after(vag, &[exit]).into_iter().filter_map(|it| vag.graph[it].element);
                elements.filter(is_transition).all(|it| self.why_impossible(it).is_some())
            };
            wait.kind == NodeKind::Wait
                && space.frontier.is_taken(state)
                && !space.failing.contains(&state)
                && space.graph.exits[state].iter().all(is_idle)
                && wait
                    .exits
                    .iter()
                    .all(|exit| !has_data(vag, *exit) && !space.has_gaps || is_hopeless(exit))
        };
        let states = self.router.found()[1..]
            .iter()
            .copied()
            .filter(move |_| vag.kind == Kind::StateMachine);
        let stuck = states
            .filter(is_stuck)
            .filter_map(|it| Some((it, space.runs[it].machine.leaf_states().next()?)));
        stuck.unique_by(|(_, element)| *element).map(move |(state, element)| {
            let trace = self.player.play(&space.script(&self.router.way_to(state)));
            let failure = Failure { cause: Cause::MissingFlow, element, message: String::new() };
            let when = circumstances(&self.subject.model, vag, &trace, &failure)
                .map(|it| format!("when {it}, "));
            let label = &vag.element(element).label;
            let message = format!(
                "{}no event can take the machine out of `{label}`",
                when.unwrap_or_default()
            );
            let help =
                "Add a transition for this case, or lead it to `[*]` if the machine is done.";
            Fault { counterexample: Some(trace), ..proved(Code::DeadEnd, element, message, help) }
        })
    }
}

fn proved(code: Code, element: ElementId, message: String, help: &'static str) -> Fault {
    Fault { code, element, message, help, rule: None, counterexample: None }
}
