use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Content, Database, Db, Loader, Severity, file_diagnostics, model, sink, units};

struct Disk;

impl Loader for Disk {
    fn load(&self, path: &Path) -> Content {
        std::fs::read(path)
            .map_or(Content::Missing, |bytes| Content::Text(String::from_utf8_lossy(&bytes).into()))
    }
}

#[test]
#[ignore = "needs the corpus"]
fn no_file_that_plantuml_accepts_has_an_error() {
    let root =
        PathBuf::from(std::env::var_os("OCLAVE_CORPUS").expect("OCLAVE_CORPUS names the corpus"));
    let manifest = std::fs::read_to_string(root.join("plantuml/MANIFEST.tsv")).unwrap();
    let db = Database::new(Arc::new(Disk));
    let (mut accepted, mut errors) = (0, 0);
    for fields in manifest.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>()) {
        let file = db.file(&root.join("plantuml").join(fields[0]));
        model(&db, file);
        units(&db, file).for_each(|unit| drop(sink(&db, unit)));
        if !fields.contains(&"ok") {
            continue;
        }
        accepted += usize::from(!file.text(&db).is_empty());
        for found in file_diagnostics(&db, file) {
            let line = file.text(&db)[..found.range.start().into()].matches('\n').count() + 1;
            println!("{:?} {}:{line}: {}", found.severity, fields[0], found.message);
            errors += usize::from(found.severity == Severity::Error);
        }
    }
    assert_eq!((accepted > 0, errors), (true, 0));
}
