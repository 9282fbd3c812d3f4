//! The three faults that students make most, seeded at every place in every example.

use std::fs;
use std::ops::Range;
use std::path::Path;

use itertools::Itertools;
use oclave_flow::{Action, ElementKind, Kind, Reply, lowered};
use oclave_model::ir::Classes;
use oclave_model::{Code, Diagram, Symbol, TextRange, diagrams, file_range, scope};
use oclave_solve::Solver;
use oclave_syntax::ocl::split_prefix;

use crate::harness::Case;

fn examples() -> Vec<Case> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    let entries = |folder: &Path| {
        fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).sorted()
    };
    let files = entries(&root)
        .flat_map(|folder| entries(&folder))
        .filter(|path| path.extension().is_some_and(|it| it == "puml"));
    let texts = files
        .map(|path| fs::read_to_string(path).unwrap())
        .chain([crate::harness::LIBRARY.to_owned()]);
    texts.map(|text| Case::new(&text)).collect()
}

fn interactions(case: &Case) -> impl Iterator<Item = (Diagram<'_>, &oclave_flow::Lowered)> {
    let all = diagrams(&case.db, case.file)
        .iter()
        .filter_map(|&diagram| Some((diagram, lowered(&case.db, diagram)?)));
    all.filter(|(_, it)| {
        !it.vag.is_sketch() && matches!(it.vag.kind, Kind::Sequence | Kind::Communication)
    })
}

fn with(case: &Case, range: TextRange, text: &str) -> String {
    let mut seeded = case.text().to_owned();
    seeded.replace_range(Range::<usize>::from(range), text);
    seeded
}

/// The range of each element of a kind, in the file.
fn places(case: &Case, kind: ElementKind) -> Vec<(Kind, TextRange)> {
    let of = |(diagram, it): (Diagram<'_>, &oclave_flow::Lowered)| {
        let drawn = it.vag.elements_of(kind).filter(|(_, element)| element.is_drawn);
        drawn
            .map(|(id, _)| (it.vag.kind, file_range(&case.db, diagram, it.range(id))))
            .collect::<Vec<_>>()
    };
    interactions(case).flat_map(of).unique().collect()
}

#[test]
fn a_wrong_number_is_shown_where_it_is() {
    let mut count = 0;
    for case in examples() {
        for (kind, range) in places(&case, ElementKind::Message) {
            let text = &case.text()[range];
            let label = if kind == Kind::Sequence {
                text.split_once(':').map_or("", |(_, label)| label)
            } else {
                text
            };
            let Some(number) =
                split_prefix(label, range.end() - oclave_model::TextSize::of(label)).number
            else {
                continue;
            };
            let last = number.parts.last().unwrap().index.to_string();
            let (before, after) = number.text.rsplit_once(&last).unwrap();
            let seeded = Case::new(&with(&case, number.range, &format!("{before}90{after}")));
            let found = seeded.diagnostics();
            let is_there = found.len() == 1
                && found[0].code == Code::SequenceNumbering
                && found[0].range.start() == number.range.start();
            assert!(is_there, "{text}: {:#?}", seeded.complaints());
            count += 1;
        }
    }
    assert!(count >= 22, "{count}");
}

#[test]
fn a_missing_flow_is_shown_at_its_decision() {
    let mut count = 0;
    for case in examples() {
        for (kind, range) in places(&case, ElementKind::Branch) {
            let text = &case.text()[range];
            let prefix = split_prefix(text, range.start());
            let is_lettered =
                prefix.number.is_some_and(|number| number.parts.last().unwrap().letter.is_some());
            let seeded = match prefix.guard {
                Some(guard) if is_lettered => with(
                    &case,
                    guard,
                    &format!("({}) and false", case.text()[guard].replace("else", "true")),
                ),
                _ if kind == Kind::Sequence
                    && text == "else"
                    && gives_last_result(&case, range) =>
                {
                    with(&case, range, "else false")
                }
                _ => continue,
            };
            let seeded = Case::new(&seeded);
            let mut lines = Vec::new();
            for (diagram, it) in
                interactions(&seeded).filter(|(diagram, _)| holds(&seeded, *diagram, range))
            {
                let subject =
                    oclave_generate::Subject::new(&seeded.db, diagram, Default::default()).unwrap();
                let missing = subject
                    .faults(&Solver::in_process())
                    .into_iter()
                    .filter(|fault| fault.code == Code::MissingFlow);
                lines.extend(
                    missing.map(|fault| file_range(&seeded.db, diagram, it.range(fault.element))),
                );
            }
            let decision = |range: TextRange| decision_at(&seeded, range);
            assert!(lines.len() == 1 && decision(lines[0]) == decision(range), "{text}: {lines:?}");
            count += 1;
        }
    }
    assert!(count >= 9, "{count}");
}

fn holds(case: &Case, diagram: Diagram<'_>, range: TextRange) -> bool {
    TextRange::at(diagram.offset(&case.db), oclave_model::TextSize::of(&**diagram.source(&case.db)))
        .contains(range.start())
}

/// Alternatives are known by their number without its letter, and an `alt` by where its `else` stands.
fn decision_at(case: &Case, range: TextRange) -> String {
    match split_prefix(&case.text()[usize::from(range.start())..], range.start()).number {
        Some(number) => number.text.trim_end_matches(char::is_alphabetic).to_owned(),
        None => format!("{:?}", range.start()),
    }
}

/// Whether the operand under this `else` is all that gives the step a result: it replies with a value, and
/// no contract could.
fn gives_last_result(case: &Case, header: TextRange) -> bool {
    let (diagram, it) =
        interactions(case).find(|(diagram, _)| holds(case, *diagram, header)).unwrap();
    let Some(operation) = it.vag.context.and_then(|context| context.operation) else {
        return false;
    };
    let model = oclave_model::model(&case.db, case.file);
    let rest = &case.text()[usize::from(header.end())..];
    let operand = TextRange::at(header.end(), (rest.find("end\n").unwrap_or(0) as u32).into());
    let replies = it.vag.graph.node_weights().filter(|node| {
        node.actions().any(|action| matches!(action, Action::Return(back) if matches!(back.reply, Reply::Value(_)) && back.of.as_ref().is_some_and(|of| of.1 == operation)))
    });
    model.contract(operation.class, operation).is_none_or(|(_, contract)| !contract.gives_result())
        && replies
            .filter_map(|node| node.element)
            .any(|id| operand.contains_range(file_range(&case.db, diagram, it.range(id))))
}

/// Wraps each name that a lifeline reads in a test of `secret`, which one class in turn is given.
#[test]
fn a_dataflow_gap_is_shown_at_the_name() {
    let mut count = 0;
    for case in examples() {
        for (diagram, it) in interactions(&case) {
            let classes = scope(&case.db, case.file);
            let receivers =
                it.vag.graph.node_weights().flat_map(|node| node.actions()).filter_map(|action| {
                    match action {
                        Action::Call(call) => call.receiver.ty.class(),
                        _ => None,
                    }
                });
            let owners: Vec<_> =
                receivers.unique().map(|class| classes.class(class).name.clone()).collect();
            let reads = it
                .sink
                .references
                .iter()
                .filter(|it| !matches!(it.symbol, Symbol::Class(_) | Symbol::Operation(_)));
            for range in reads.map(|reference| file_range(&case.db, diagram, reference.range)) {
                let (before, name) =
                    (case.text()[..range.start().into()].trim_end(), &case.text()[range]);
                if !before.ends_with(['(', ',', '['])
                    && !["alt", "opt", "loop"].iter().any(|word| before.ends_with(word))
                {
                    continue;
                }
                let text = with(&case, range, &format!("if secret then {name} else {name} endif"));
                let given_to = |owner| {
                    Case::new(&format!("{text}\n@startuml secrets\nclass {owner} {{\nsecret : Boolean\n}}\n@enduml\n")).diagnostics()
                };
                let outcomes: Vec<_> = owners.iter().map(given_to).collect();
                // Where no class mends it, the name is not one that a lifeline reads.
                for found in outcomes
                    .iter()
                    .filter(|found| !found.is_empty() && outcomes.iter().any(Vec::is_empty))
                {
                    let secret = range.start() + oclave_model::TextSize::of("if ");
                    assert!(
                        found.len() == 1
                            && found[0].code == Code::DataflowGap
                            && found[0].range.start() == secret,
                        "{name}: {found:#?}"
                    );
                    count += 1;
                }
            }
        }
    }
    assert!(count >= 80, "{count}");
}
