//! Checks on other people's diagrams, in the folder that `OCLAVE_CORPUS` names.

use std::path::{Path, PathBuf};

use super::oracle::{check_pictures, disagreement_on_damage, verdicts};
use super::robustness::survive;
use super::{diagrams, line_of};
use crate::diagram::parse;
use crate::preprocess::{Include, Includes, SourceId};
use crate::{FileKind, format, preprocess};

struct File {
    path: PathBuf,
    text: String,
    /// PlantUML's: `ok`, `error`, `url-include` or `no-diagram`.
    verdict: String,
}

fn read(path: &Path) -> Option<String> {
    std::fs::read(path).ok().map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}

fn files() -> Vec<File> {
    let folder =
        PathBuf::from(std::env::var_os("OCLAVE_CORPUS").expect("OCLAVE_CORPUS names the corpus"))
            .join("plantuml");
    let manifest = read(&folder.join("MANIFEST.tsv")).unwrap();
    let rows = manifest.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>());
    rows.map(|row| File {
        path: folder.join(row[0]),
        text: read(&folder.join(row[0])).unwrap(),
        verdict: row[2].to_owned(),
    })
    .collect()
}

/// The diagrams that PlantUML draws without reading anything else.
fn self_contained(files: &[File]) -> Vec<&str> {
    let reads_more = |text: &str| {
        ["!include", "!import", " from http", "<img", "ditaa"].iter().any(|it| text.contains(it))
    };
    let texts =
        files.iter().filter(|file| file.verdict == "ok").flat_map(|file| diagrams(&file.text));
    texts
        .filter(|text| {
            text.starts_with("@startuml") && text.ends_with("\n@enduml") && !reads_more(text)
        })
        .collect()
}

/// The files read so far, with the diagram's own first.
struct Disk(Vec<PathBuf>);

impl Includes for Disk {
    fn resolve(&mut self, from: SourceId, path: &str) -> Include {
        let path = self.0.get(from.0 as usize).unwrap_or(&self.0[0]).with_file_name(path);
        let Some(text) = read(&path) else { return Include::Missing };
        if !self.0.contains(&path) {
            self.0.push(path.clone());
        }
        Include::Text {
            source: SourceId(self.0.iter().position(|it| *it == path).unwrap() as u32),
            text: text.into(),
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn errors_are_in_just_the_files_that_plantuml_rejects() {
    for file in files() {
        let mut faults = Vec::new();
        for text in diagrams(&file.text) {
            let expanded = preprocess(text, &mut Disk(vec![file.path.clone()]));
            let diagram = parse(&expanded.text);
            faults.extend(expanded.errors.iter().map(|error| line_of(text, error.range)));
            // Where PlantUML drew the diagram, nothing is excused by an unread include.
            if !expanded.incomplete || file.verdict == "ok" {
                let ranges =
                    diagram.errors.iter().map(|error| error.range).chain(diagram.not_understood);
                faults.extend(ranges.map(|range| line_of(text, expanded.map.main_range(range))));
            }
        }
        assert_eq!(
            faults.is_empty(),
            file.verdict != "error",
            "{}: lines {faults:?}",
            file.path.display()
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn nothing_crashes_and_formatting_is_idempotent() {
    let mut random = fastrand::Rng::with_seed(3);
    for file in files() {
        let formatted = format(&file.text, FileKind::PlantUml);
        assert_eq!(format(&formatted, FileKind::PlantUml), formatted, "{}", file.path.display());
        for _ in 0..3 {
            survive(&file.text[..file.text.floor_char_boundary(random.usize(..=file.text.len()))]);
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn plantuml_agrees_on_kinds_and_damage() {
    let files = files();
    let texts = self_contained(&files);
    for (text, (ours, theirs)) in texts.iter().zip(verdicts(&texts)) {
        assert_eq!(ours, theirs, "{text}");
    }
    let (wrong, missed) = disagreement_on_damage(&texts, 3000);
    assert!(wrong < 0.003 && missed < 0.03, "{wrong} {missed}");
}

#[test]
#[ignore = "needs the corpus"]
fn plantuml_draws_the_same_pictures_after_formatting() {
    let files = files();
    // A hand-drawn look is random, seeded by the source.
    check_pictures(
        &self_contained(&files)
            .into_iter()
            .filter(|text| !text.contains("handwritten true"))
            .collect::<Vec<_>>(),
    );
}
