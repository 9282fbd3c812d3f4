//! A suite as a plan that a person can carry out.

mod csv;
mod gherkin;
mod markdown;

use itertools::Itertools;
use oclave_coverage::suite::Wording;
use oclave_eval::run::{Note, Step};
use oclave_flow::{Assumption, EdgeIndex, Guard, Kind, Stimulus, Vag};
use oclave_generate::{Report, TestCase};
use oclave_model::Name;

use crate::code::Refusal;
use crate::seal::{is_outdated, sealed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Gherkin,
    Markdown,
    Csv,
}

impl Format {
    pub const ALL: [Self; 3] = [Self::Gherkin, Self::Markdown, Self::Csv];

    pub fn name(self) -> &'static str {
        ["gherkin", "markdown", "csv"][self as usize]
    }

    /// Not plain `md`, which could be the model's own file.
    pub fn extension(self) -> &'static str {
        ["feature", "plan.md", "plan.csv"][self as usize]
    }
}

/// The passing tests as a plan, unless `old`, the text at `path`, is that already. Testers fill plans
/// in, so one that was edited is never replaced.
pub fn text(
    report: &Report,
    format: Format,
    model_file: &str,
    (path, old): (&str, Option<&str>),
) -> Result<Option<String>, Refusal> {
    let cases: Vec<_> = report.tests.iter().filter(|test| test.passes()).map(Case::new).collect();
    let text = match format {
        Format::Gherkin => sealed(&gherkin::text(&cases, model_file), ["# ", ""]),
        Format::Markdown => sealed(&markdown::text(&cases, model_file), ["<!-- ", " -->"]),
        Format::Csv => sealed(&csv::rows(&cases), [csv::HEADER, ""]),
    };
    Ok(old.map_or(Ok(true), |old| is_outdated(path, old, &text))?.then_some(text))
}

/// Every text in it is one line.
struct Case {
    name: Name,
    diagram: Name,
    summary: String,
    requirements: Vec<Name>,
    rows: Vec<Row>,
}

#[derive(Default)]
struct Row {
    /// What the tester sees to before acting.
    arrange: Vec<String>,
    act: Option<String>,
    expect: Vec<String>,
}

impl Case {
    fn new(test: &TestCase) -> Self {
        let (vag, trace) = (&*test.vag, &test.run.trace);
        let mut rows = vec![Row {
            arrange: Wording::new(&test.model, vag, trace, 0).given(),
            ..Row::default()
        }];
        for (index, step) in trace.steps.iter().enumerate() {
            add_step(&mut rows, vag, step, &Wording::new(&test.model, vag, trace, index));
        }
        rows.retain(|row| !row.arrange.is_empty() || row.act.is_some() || !row.expect.is_empty());
        if rows.last().is_none_or(|last| last.expect.is_empty()) {
            let ending = if trace.is_complete {
                "nothing more happens"
            } else {
                "it waits for what comes next"
            };
            last_row(&mut rows).expect.push(ending.into());
        }
        let summary = test
            .scenario
            .split(" (")
            .next()
            .filter(|_| test.scenario.starts_with("a basis path"))
            .unwrap_or(&test.scenario);
        Self {
            name: test.run.name.clone(),
            diagram: vag.name.clone(),
            summary: summary.into(),
            requirements: test.requirements(),
            rows,
        }
    }
}

fn last_row(rows: &mut Vec<Row>) -> &mut Row {
    if rows.is_empty() {
        rows.push(Row::default());
    }
    let last = rows.len() - 1;
    &mut rows[last]
}

/// A condition is arranged before the step, unless it changes during it: then it stands where it is met.
fn add_step(rows: &mut Vec<Row>, vag: &Vag, step: &Step, wording: &Wording<'_>) {
    let act = match step.stimulus.map(|edge| &vag.graph[edge].guard) {
        _ if let Some(time) = step.elapsed => Some(format!("{time} ms pass")),
        Some(Guard::Stimulus(Stimulus::Words(words))) => Some(words.to_string()),
        None if step.notes.iter().any(|note| matches!(note, Note::Phrase(_)))
            || !step.states.is_empty() =>
        {
            Some("it starts".into())
        }
        _ => wording.stimulus(),
    };
    if last_row(rows).act.is_some() || !last_row(rows).expect.is_empty() {
        rows.push(Row::default());
    }
    let first = rows.len() - 1;
    rows[first].act = act;
    let answers = step.inputs.iter().filter_map(|value| wording.supplied(value));
    rows[first]
        .arrange
        .extend(answers.map(|value| format!("the next external call returns {value}")));

    let exits = step
        .notes
        .iter()
        .filter_map(|note| if let Note::Assumed(exit) = note { Some(*exit) } else { None });
    let exits: Vec<_> = exits.collect();
    let visits = exits.iter().map(|&exit| vag.source(exit)).counts();
    let assumed: Vec<_> = exits.iter().filter_map(|&exit| assumption(vag, exit)).collect();
    let is_steady = |exit: EdgeIndex| {
        let own = assumption(vag, exit);
        visits[&vag.source(exit)] == 1
            && own.is_some_and(|own| {
                assumed.iter().all(|it| it.words != own.words || it.sense == own.sense)
            })
    };
    for note in &step.notes {
        match note {
            Note::Phrase(words) => last_row(rows).expect.push(words.to_string()),
            Note::Assumed(exit) if is_steady(*exit) && rows.len() - 1 == first => {
                let words = condition(vag, *exit);
                if !rows[first].arrange.contains(&words) {
                    rows[first].arrange.push(words);
                }
            }
            Note::Assumed(exit) => {
                rows.push(Row { arrange: vec![condition(vag, *exit)], ..Row::default() })
            }
        }
    }
    let expect = &mut last_row(rows).expect;
    if step.is_refused() {
        let words = ["this configuration is refused", "the call is refused, and nothing changes"];
        expect.push(words[usize::from(step.call.is_some())].into());
    } else if vag.kind == Kind::Classes {
        expect.push("the objects can be built, and hold these values".into());
    } else if step.call.is_some() {
        expect.extend(
            wording.messages().into_iter().flatten().map(|call| format!("{call} is called")),
        );
        expect.extend(wording.outcome());
    }
    if vag.kind == Kind::StateMachine && !step.states.is_empty() {
        expect.push(format!(
            "the state is {}",
            step.states.iter().map(|&state| &vag.element(state).label).format(" and ")
        ));
    }
}

fn assumption(vag: &Vag, exit: EdgeIndex) -> Option<&Assumption> {
    if let Guard::Assumed(assumption) = &vag.graph[exit].guard { Some(assumption) } else { None }
}

fn condition(vag: &Vag, exit: EdgeIndex) -> String {
    match (vag.graph[exit].element, assumption(vag, exit)) {
        (Some(branch), _) => vag.element(branch).label.to_string(),
        (None, Some(it)) if !it.sense => format!("not ({})", it.words),
        (None, it) => it.map(|it| it.words.to_string()).unwrap_or_default(),
    }
}
