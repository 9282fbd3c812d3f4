//! Configurations for the obligations of a class diagram.

use itertools::Itertools;
use oclave_coverage::{Goal, Population, Status};
use oclave_eval::Configuration;
use oclave_eval::run::Script;
use oclave_model::ir::{ClassId, Model};
use oclave_solve::{Encoder, Fact, Posed, Question, Solver, Term, Verdict, Witness, search};

use crate::subject::{Findings, Subject};
use crate::words::rule_words;

/// A test with more objects of one class is too long to read, and slow to find.
const MOST_OBJECTS: u32 = 32;

/// One class at a time, which keeps each configuration small. What one happens to meet is not asked again.
pub(crate) fn cover(
    subject: &Subject,
    solver: &Solver,
    open: &[usize],
    is_rough: bool,
) -> Findings {
    let (model, mut findings) = (&*subject.model, Findings::default());
    let mut pending = Vec::new();
    for (obligation, population) in subject.populations(open) {
        let conflict =
            population.forbidden_by.map(|rule| Verdict::Impossible(vec![Fact::Rule(rule)]));
        match conflict.map_or_else(|| too_large(population), |it| obstacle(model, &it)) {
            Some(status) => findings.unmet.push((obligation, status)),
            None => pending.push((obligation, population)),
        }
    }
    while let Some(class) = pending.first().map(|(_, it)| it.specimens[0].class) {
        let (obligations, populations): (Vec<_>, Vec<_>) =
            pending.extract_if(.., |(_, it)| it.specimens[0].class == class).unzip();
        let outcome = search(model, solver, &Populating { model, populations, is_rough });
        let statuses = obligations.into_iter().zip(&outcome.verdicts);
        findings
            .unmet
            .extend(statuses.filter_map(|(it, verdict)| Some((it, obstacle(model, verdict)?))));
        for Witness { configuration, .. } in outcome.witnesses {
            pending.retain(|(_, population)| !population.is_in(model, &configuration));
            findings.scripts.push(Script { configuration, ..Script::default() });
        }
    }
    findings
}

impl Subject {
    /// Those of the obligations that ask for a valid configuration.
    pub(crate) fn populations(&self, obligations: &[usize]) -> Vec<(usize, &Population)> {
        let population = |&obligation: &usize| match &self.measured.obligations[obligation].goal {
            Goal::Have(population) => Some((obligation, population)),
            _ => None,
        };
        obligations.iter().filter_map(population).collect()
    }
}

/// The smallest valid configuration that has the population.
pub(crate) fn one(
    model: &Model,
    solver: &Solver,
    population: &Population,
) -> Result<Configuration, Verdict> {
    let question = Populating { model, populations: vec![population], is_rough: false };
    let mut outcome = search(model, solver, &question);
    outcome.witnesses.pop().map(|it| it.configuration).ok_or_else(|| outcome.verdicts.remove(0))
}

pub(crate) fn too_large(population: &Population) -> Option<Status> {
    let reason = || format!("it takes more than {MOST_OBJECTS} objects of one class");
    population
        .needs
        .iter()
        .any(|(_, count)| *count > MOST_OBJECTS)
        .then(|| Status::OutOfBounds(reason()))
}

/// `None` for a goal that is met.
pub(crate) fn obstacle(model: &Model, verdict: &Verdict) -> Option<Status> {
    Some(match verdict {
        Verdict::Met(_) => return None,
        Verdict::Impossible(conflict) => {
            let rules = conflict.iter().filter_map(|fact| match fact {
                Fact::Rule(rule) => Some(rule_words(model, *rule)),
                Fact::Own(_) => None,
            });
            Status::Infeasible(match rules.unique().join(" and ") {
                rules if rules.is_empty() => "it contradicts itself, whatever the rules".into(),
                rules => format!("it conflicts with {rules}"),
            })
        }
        Verdict::OutOfBounds(bounds) => {
            Status::OutOfBounds(format!("no configuration has it within {bounds}"))
        }
        Verdict::Unknown(reason) => Status::Unknown(reason.clone()),
    })
}

/// Whether the start state has the population.
pub(crate) fn encode(encoder: &mut Encoder, population: &Population) -> Term {
    let (terms, start) = (encoder.terms, encoder.start());
    terms.all(
        population
            .specimens
            .iter()
            .map(|it| encoder.has_instance_where(it.class, &it.condition, start)),
    )
}

pub(crate) fn needs(populations: &[&Population]) -> Vec<(ClassId, u32)> {
    populations.iter().flat_map(|population| &population.needs).copied().collect()
}

struct Populating<'a> {
    model: &'a Model,
    populations: Vec<&'a Population>,
    is_rough: bool,
}

impl Question for Populating<'_> {
    fn pose(&self, encoder: &mut Encoder) -> Posed {
        let goals = self.populations.iter().map(|population| encode(encoder, population)).collect();
        Posed { goals, packs: !self.is_rough, is_rough: self.is_rough, ..Posed::default() }
    }

    fn needs(&self) -> Vec<(ClassId, u32)> {
        needs(&self.populations)
    }

    fn confirm(&self, witness: &mut Witness) {
        witness
            .goals
            .retain(|&goal| self.populations[goal].is_in(self.model, &witness.configuration));
    }
}
