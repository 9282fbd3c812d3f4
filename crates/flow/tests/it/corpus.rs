//! The state and activity diagrams of other people.

use oclave_flow::{Kind, lowered};
use oclave_model::{Severity, diagrams, testing};

/// With `--nocapture`, prints every diagnostic, to be read for noise.
#[test]
#[ignore = "needs the corpus"]
fn corpus_state_and_activity_diagrams_lower_without_errors() {
    let corpus = std::path::PathBuf::from(std::env::var("OCLAVE_CORPUS").unwrap()).join("plantuml");
    let manifest = std::fs::read_to_string(corpus.join("MANIFEST.tsv")).unwrap();
    let mut count = 0;
    for path in manifest.lines().skip(1).filter_map(|line| line.split('\t').next()) {
        let text = String::from_utf8_lossy(&std::fs::read(corpus.join(path)).unwrap()).into_owned();
        let (db, file) = testing::single(&text);
        let graphs = diagrams(&db, file).iter().filter_map(|&diagram| lowered(&db, diagram));
        for graph in graphs.filter(|it| matches!(it.vag.kind, Kind::StateMachine | Kind::Activity))
        {
            count += 1;
            for found in &graph.sink.diagnostics {
                println!("{path}: {}", found.message);
                assert_ne!(found.severity, Severity::Error);
            }
        }
    }
    assert!(count > 190, "only {count}");
}
