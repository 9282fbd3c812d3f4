//! Projects as one text. A line `=== path` starts another file, and `¦` is the cursor.

use oclave_coverage::Criteria;
use oclave_ide::{Change, Verdicts, all_diagnostics, inquiries};
use oclave_model::testing::project;
use oclave_model::{Content, Database, Db, Diagnostic, Location, SourceFile, TextSize};
use oclave_solve::Solver;

pub(crate) const ATM: &str = include_str!("../../../../tests/models/atm.puml");
pub(crate) const ELEVATOR: &str = include_str!("../../../../tests/models/elevator.puml");
pub(crate) const LIBRARY: &str = include_str!("../../../../tests/models/library.puml");
pub(crate) const ATM_SUITE: &str = "=== main.suite
test refused of withdraw {
  given atm : ATM { account = a }, a : Account { balance = 0 }
  when  atm.withdraw(1)
  then  result = false and a.balance = 0
}
";

pub(crate) struct Marked {
    pub(crate) db: Database,
    /// The one with the cursor.
    pub(crate) file: SourceFile,
    pub(crate) offset: TextSize,
}

/// `text` with its first `old` replaced.
#[track_caller]
pub(crate) fn with(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "no {old:?}");
    text.replacen(old, new, 1)
}

/// The first file is `main.puml`.
pub(crate) fn marked(source: &str) -> Marked {
    let source = format!("main.puml\n{source}").replace("\n=== ", "\n\0");
    let parts: Vec<_> = source.split('\0').map(|part| part.split_once('\n').unwrap()).collect();
    let (path, text) = parts.iter().find(|(_, text)| text.contains('¦')).unwrap_or(&parts[0]);
    let clean: Vec<_> = parts.iter().map(|(path, text)| (*path, text.replace('¦', ""))).collect();
    let (db, _) = project(&clean.iter().map(|(path, text)| (*path, &**text)).collect::<Vec<_>>());
    let file = db.file(path.as_ref());
    Marked { db, file, offset: TextSize::new(text.find('¦').unwrap_or(0) as u32) }
}

impl Marked {
    pub(crate) fn files(&self) -> Vec<SourceFile> {
        let mut files = self.db.known_files();
        files.retain(|file| matches!(file.content(&self.db), Content::Text(_)));
        files
    }

    pub(crate) fn all_text(&self) -> String {
        self.files().iter().map(|file| file.text(&self.db)).collect()
    }

    pub(crate) fn apply(&mut self, change: &Change) -> String {
        change.apply(&mut self.db);
        self.all_text()
    }

    pub(crate) fn verdicts(&self) -> Verdicts {
        let solver = Solver::in_process();
        let asked = inquiries(&self.db, self.file, Criteria::default());
        asked.filter_map(|(topic, inquiry)| Some((topic, inquiry?.run(&solver)))).collect()
    }

    /// Of every file.
    pub(crate) fn diagnostics(&self, verdicts: &Verdicts) -> Vec<Diagnostic> {
        let of = |file| all_diagnostics(&self.db, file, Criteria::default(), verdicts);
        self.files().into_iter().flat_map(of).collect()
    }

    /// The place's line, with the place in brackets.
    pub(crate) fn show(&self, Location { file, range }: Location) -> String {
        let text = file.text(&self.db);
        let before = text[..range.start().into()].rsplit('\n').next().unwrap();
        let after = text[range.end().into()..].lines().next().unwrap_or_default();
        format!("{before}«{}»{after}", &text[range]).trim().into()
    }
}
