//! The editor's requests on other people's diagrams.

use oclave_ide::{
    Selected, Verdicts, code_actions, completions, diagnostics, folds, hover, rename, tokens,
};
use oclave_model::testing::single;
use oclave_model::{Severity, TextRange, TextSize, diagrams};

/// With `--nocapture`, prints each refused rename, and the first error of each sketch that was typed.
#[test]
#[ignore = "needs the corpus"]
fn corpus_names_can_be_renamed_and_sketches_typed() {
    let corpus = std::path::PathBuf::from(std::env::var("OCLAVE_CORPUS").unwrap()).join("plantuml");
    let manifest = std::fs::read_to_string(corpus.join("MANIFEST.tsv")).unwrap();
    let (mut renames, mut typings) = (Vec::new(), Vec::new());
    for path in manifest.lines().skip(1).filter_map(|line| line.split('\t').next()) {
        let text = String::from_utf8_lossy(&std::fs::read(corpus.join(path)).unwrap()).into_owned();
        let (mut db, file) = single(&text);
        let whole = TextRange::up_to(TextSize::of(&text));
        assert!(folds(&db, file).iter().all(|&fold| whole.contains_range(fold)), "{path}");
        let names = tokens(&db, file, whole);
        if let Some((name, _)) = names.get(names.len() / 2) {
            hover(&mut db, file, name.start());
            completions(&mut db, &[file], (file, name.end()));
            let renamed = rename(&mut db, &[file], (file, name.start()), "Renamed");
            renames.push(renamed.inspect_err(|why| println!("rename {path}: {why}")).is_ok());
        }
        let Some(first) = diagrams(&db, file).first() else { continue };
        let (range, verdicts) = (TextRange::empty(first.offset(&db)), &Verdicts::new());
        let selected = Selected { db: &db, files: &[file], file, range, verdicts };
        if let Some(action) = code_actions(selected, &[]).pop() {
            action.change.apply(&mut db);
            let error =
                diagnostics(&db, file).into_iter().find(|it| it.severity == Severity::Error);
            let show = |it: &oclave_model::Diagnostic| {
                println!("typed {path}: {} at {:?}", it.message, &file.text(&db)[it.range])
            };
            typings.push(error.inspect(show).is_none());
        }
    }
    let successes = |all: &[bool]| all.iter().filter(|&&is_good| is_good).count();
    println!("{} of {} renamed", successes(&renames), renames.len());
    println!("{} of {} typed without an error", successes(&typings), typings.len());
    assert!(successes(&renames) * 10 > renames.len() * 9);
}
