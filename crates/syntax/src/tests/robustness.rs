//! Any text gives a tree, and a file as people save it gives the clean file's tree.

use super::outline::outline;
use super::{ACCEPTED, REJECTED, damaged, diagrams, verdict};
use crate::diagram::{MAX_NESTING, parse};
use crate::markup::plain;
use crate::{FileKind, format};

/// Runs everything on `text`, and checks what must hold of any.
pub(super) fn survive(text: &str) {
    _ = verdict(text);
    plain(text);
    let diagram = parse(text);
    outline(text, &diagram);
    assert!(
        diagram.errors.iter().all(|error| text.get(std::ops::Range::from(error.range)).is_some()),
        "{text}"
    );
    let formatted = format(text, FileKind::PlantUml);
    assert_eq!(formatted.replace([' ', '\t'], ""), text.replace([' ', '\t'], ""));
    assert_eq!(format(&formatted, FileKind::PlantUml), formatted, "{text}");
}

#[test]
fn every_prefix_parses() {
    for text in diagrams(ACCEPTED).chain(diagrams(REJECTED)) {
        text.char_indices()
            .skip("@startuml".len())
            .for_each(|(length, _)| survive(&text[..length]));
    }
}

#[test]
fn damaged_diagrams_parse() {
    let mut random = fastrand::Rng::with_seed(3);
    for text in diagrams(ACCEPTED) {
        let mut text = text.to_owned();
        for _ in 0..30 {
            text = damaged(&text, &mut random);
            survive(&text);
        }
    }
}

#[test]
fn line_breaks_tabs_and_a_byte_order_mark_change_nothing() {
    let tree = |text: &str| {
        outline(text, &parse(text))
            .split("directives=")
            .next()
            .unwrap()
            .replace("\\r", "")
            .replace("\\t", " ")
    };
    for text in diagrams(ACCEPTED).filter(|text| !text.contains('!')) {
        for saved in
            [text.replace('\n', "\r\n"), format!("\u{feff}{text}"), text.replace(' ', "\t")]
        {
            assert_eq!(tree(&saved), tree(text), "{saved}");
        }
    }
}

#[test]
fn letter_case_and_alphabet_change_nothing() {
    let tree = |text: &str| outline(text, &parse(text).body).to_lowercase();
    for text in diagrams(ACCEPTED).filter(|text| !text.contains(['!', '\\'])) {
        assert_eq!(tree(&text.to_uppercase()), tree(text), "{text}");
        let renamed = text.split_inclusive(|it: char| !it.is_alphanumeric()).map(|word| match word
            .strip_prefix('B')
        {
            Some(rest) if !rest.starts_with(char::is_alphanumeric) => format!("Ж{rest}"),
            _ => word.to_owned(),
        });
        assert_eq!(tree(&renamed.collect::<String>()).replace("ж", "b"), tree(text), "{text}");
    }
}

#[test]
fn deep_nesting_is_refused() {
    for (first, opener) in
        [("A -> B", "alt"), ("class A", "package p {"), ("[*] --> A", "state A {"), (":a;", "fork")]
    {
        let nested =
            |depth| parse(&format!("{first}\n{}", format!("{opener}\n").repeat(depth))).errors;
        assert_eq!(nested(MAX_NESTING), []);
        let errors = nested(100_000);
        assert!(errors.len() == 1 && errors[0].message.contains("more than 64 deep"), "{errors:?}");
    }
}

#[test]
fn whole_models_parse_as_they_are_typed() {
    for name in ["atm", "elevator", "library"] {
        let text = std::fs::read_to_string(format!(
            "{}/../../tests/models/{name}.puml",
            env!("CARGO_MANIFEST_DIR")
        ))
        .unwrap();
        assert_eq!(format(&text, FileKind::PlantUml), text);
        for diagram in diagrams(&text) {
            let verdicts =
                diagram.char_indices().map(|(at, last)| verdict(&diagram[..at + last.len_utf8()]));
            assert!(verdicts.collect::<Vec<_>>().pop().unwrap().is_ok());
        }
    }
}

#[test]
fn long_lists_do_not_overflow_the_stack() {
    let source = format!("class A{} extends B{}", " $tag".repeat(50_000), ", C".repeat(50_000));
    assert_eq!(parse(&source).errors, []);
}
