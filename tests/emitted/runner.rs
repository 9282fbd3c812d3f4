//! A project with a model and its code, and the tools that run and lint what oclave emits for it.

use std::fs;
use std::path::Path;

use crate::harness::{Project, Ran, checkout, run};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Language {
    Python,
}

pub(super) struct Bench {
    pub(super) project: Project,
    language: Language,
    name: String,
}

impl Bench {
    /// A copy of `examples/NAME`, without what was emitted there.
    pub(super) fn example(name: &str, language: Language) -> Self {
        let bench = Self { project: Project::new(&[]), language, name: name.into() };
        let folder = checkout().join("examples").join(name);
        bench.copy(&folder, "", false);
        bench.copy(&folder.join(format!("{language:?}").to_lowercase()), "", true);
        bench
    }

    /// For an example whose model is not named after its folder.
    pub(super) fn with_model(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    fn copy(&self, from: &Path, to: &str, is_deep: bool) {
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            let name = entry.file_name().into_string().unwrap();
            if entry.path().is_file() {
                self.project.write(&format!("{to}{name}"), fs::read(entry.path()).unwrap());
            } else if is_deep && !["tests", "target", "node_modules"].contains(&&*name) {
                self.copy(&entry.path(), &format!("{to}{name}/"), true);
            }
        }
    }

    pub(super) fn emit(&self) -> Ran {
        let (name, target) = (&self.name, ["pytest"][self.language as usize]);
        self.project
            .oclave(&format!("generate {name}.puml --emit {target} --out tests --module {name}"))
    }

    #[track_caller]
    pub(super) fn replace(&self, file: &str, old: &str, new: &str) {
        let text = self.project.read(file);
        assert!(text.contains(old), "no {old:?} in {file}:\n{text}");
        self.project.write(file, text.replace(old, new));
    }

    pub(super) fn test(&self) -> Ran {
        run(self.project.command("pytest").arg("tests").env("PYTHONDONTWRITEBYTECODE", "1"))
    }
}
