//! Tests of everything that reads PlantUML.

mod corpus;
mod files;
mod formatting;
mod labels;
mod oracle;
mod outline;
mod preprocessing;
mod robustness;
mod trees;

use crate::diagram::{Diagram, Kind, parse};
use crate::preprocess::NoIncludes;
use crate::{FileKind, TextRange, blocks, preprocess};

const ACCEPTED: &str = include_str!("accepted.puml");
const REJECTED: &str = include_str!("rejected.puml");

fn diagrams(file: &str) -> impl Iterator<Item = &str> {
    blocks(file, FileKind::PlantUml).into_iter().map(|block| &file[block.range])
}

fn line_of(text: &str, range: TextRange) -> usize {
    text[..range.start().into()].matches('\n').count()
}

/// What is made of a diagram: its kind, or the line of its first error, counted from zero.
type Verdict = Result<Kind, usize>;

fn verdict(text: &str) -> Verdict {
    let expanded = preprocess(text, &mut NoIncludes);
    let diagram: Diagram = parse(&expanded.text);
    let in_diagram = diagram
        .errors
        .iter()
        .filter(|_| !expanded.incomplete)
        .map(|it| expanded.map.main_range(it.range));
    let first = expanded.errors.iter().map(|error| error.range).chain(in_diagram).next();
    first.map_or(Ok(diagram.kind()), |range| Err(line_of(text, range)))
}

/// `text` with one character dropped or added, or a line cut short.
fn damaged(text: &str, random: &mut fastrand::Rng) -> String {
    let body = text.find('\n').map_or(0, |at| at + 1)..text.rfind('\n').unwrap_or(0);
    let at = text.floor_char_boundary(random.usize(body.start..=body.end.max(body.start)));
    let (before, after) = text.split_at(at);
    match random.u8(..3) {
        0 => format!("{before}{}", after.strip_prefix(|it| it != '\n').unwrap_or(after)),
        1 => format!("{before}{}", after.trim_start_matches(|it| it != '\n')),
        _ => format!(
            "{before}{}{after}",
            random.choice(" \"(){}[]<>:;-.#x,*|é".chars().collect::<Vec<_>>()).unwrap()
        ),
    }
}

#[test]
fn accepted_diagrams_have_their_kind_and_no_error() {
    for text in diagrams(ACCEPTED) {
        let kind = match verdict(text) {
            Ok(Kind::Other(name)) => name.to_string(),
            other => other.map_or_else(
                |line| format!("error on line {line}"),
                |kind| format!("{kind:?}").to_lowercase(),
            ),
        };
        assert_eq!(text.lines().next(), Some(format!("@startuml {kind}").as_str()), "{text}");
    }
}

#[test]
fn rejected_diagrams_get_an_error_on_the_marked_line() {
    for text in diagrams(REJECTED) {
        assert_eq!(
            verdict(text).err(),
            text.lines().position(|line| line == "'@error").map(|line| line + 1),
            "{text}"
        );
    }
}
