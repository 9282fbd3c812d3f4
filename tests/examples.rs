//! Every model in `examples/` is correct, covered by its suite, and drawn by PlantUML.

use std::fs;
use std::path::{Path, PathBuf};

use crate::harness::{Project, checkout, run};

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path())
}

#[test]
fn the_examples_are_sound_and_covered_and_render() {
    let files = entries(&checkout().join("examples")).flat_map(|folder| entries(&folder));
    let models: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|it| it == "puml")).collect();
    assert!(models.len() >= 6, "{models:?}");
    let project = Project::new(&[]);
    for path in models.iter().map(|path| path.to_str().unwrap()) {
        project.oclave_with(&["check", "--deny-warnings", path]).succeeds();
        project.oclave_with(&["generate", "--check", path]).succeeds();
        project.oclave_with(&["coverage", "--fail-under", "100", path]).succeeds();
        project.oclave_with(&["run", path]).succeeds();
    }
    run(project.command("plantuml").arg("-checkonly").args(models)).succeeds();
}
