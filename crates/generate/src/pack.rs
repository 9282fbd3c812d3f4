//! Makes a behaviour's tests start from configurations that class diagrams still ask for.

use itertools::Itertools;
use oclave_coverage::{Goal, Judge, Population};
use oclave_eval::run::Trace;
use oclave_flow::{Kind, Unrolled, unroll};
use oclave_model::ir::{ClassId, Classes};
use oclave_solve::{Encoder, Posed, Question, Runs, Solver, Witness, script_of, search};

use crate::solve::{ROUNDS, named};
use crate::{Subject, populate};

/// Weighing more wishes at once is slow, and few more would fit in one configuration.
const MOST_WISHES: usize = 64;

impl Subject {
    /// Whether its tests may start from any valid configuration.
    pub(crate) fn can_pack(&self) -> bool {
        let vag = self.vag();
        let is_interaction = matches!(vag.kind, Kind::Sequence | Kind::Communication);
        vag.context.is_some_and(|context| is_interaction || context.operation.is_some())
    }

    /// A run that meets all of `open` that `trace` does, and has as many of `wanted` as it can. Only
    /// classes that the trace has objects of are considered, so that a test stays on its topic.
    pub(crate) fn packed(
        &self,
        solver: &Solver,
        (trace, open): (&Trace, &[usize]),
        wanted: &[&Population],
    ) -> Option<Trace> {
        let (model, judge) = (&*self.model, self.judge());
        let objects = trace.configurations().flat_map(|it| it.objects());
        let classes = objects
            .flat_map(|(_, object)| &model.class(object.class).lineage)
            .unique()
            .collect_vec();
        let is_near = |it: &&Population| it.specimens.iter().all(|it| classes.contains(&&it.class));
        let wishes = wanted.iter().copied().filter(is_near).take(MOST_WISHES).collect_vec();
        let gain = |trace: &Trace| {
            wishes
                .iter()
                .filter(|wish| trace.configurations().any(|it| wish.is_in(model, it)))
                .count()
        };
        if gain(trace) == wishes.len() || trace.steps.iter().any(|step| step.is_refused()) {
            return None;
        }
        let mut kept = judge.met(trace);
        kept.retain(|obligation| open.binary_search(obligation).is_ok());
        let goals = kept.iter().map(|&it| &self.measured.obligations[it].goal).unique().collect();
        let unrolled = unroll(self.vag(), ROUNDS)?;
        let question = Packing { judge: &judge, unrolled, kept, goals, wishes: &wishes };
        let witness = search(model, solver, &question).witnesses.pop()?;
        let packed = judge.play(&named(script_of(self.vag(), &witness), &judge.player));
        (gain(&packed) > gain(trace)).then_some(packed)
    }
}

/// Its one goal is a passing run that meets all of `goals`.
struct Packing<'a> {
    judge: &'a Judge<'a>,
    unrolled: Unrolled,
    /// The obligations that have those goals.
    kept: Vec<usize>,
    goals: Vec<&'a Goal>,
    wishes: &'a [&'a Population],
}

impl Question for Packing<'_> {
    fn pose(&self, encoder: &mut Encoder) -> Posed {
        let runs = Runs::encode(encoder, (self.judge.player.vag, &self.unrolled), &self.goals);
        let terms = encoder.terms;
        let passes = runs.checks.iter().map(|check| check.holds).chain([terms.not(runs.is_cut)]);
        Posed {
            axioms: passes.collect(),
            goals: vec![terms.all(runs.meets)],
            priorities: vec![runs.is_determined],
            preferences: self.wishes.iter().map(|it| populate::encode(encoder, it)).collect(),
            observations: runs.observations,
            ..Posed::default()
        }
    }

    fn needs(&self) -> Vec<(ClassId, u32)> {
        populate::needs(self.wishes)
    }

    fn confirm(&self, witness: &mut Witness) {
        let met = self.judge.met(&self.judge.play(&script_of(self.judge.player.vag, witness)));
        witness.goals.retain(|_| self.kept.iter().all(|it| met.binary_search(it).is_ok()));
    }
}
