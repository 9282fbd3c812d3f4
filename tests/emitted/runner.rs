//! A project with a model and its code, and the tools that run and lint what oclave emits for it.

use std::fs;
use std::path::Path;

use crate::harness::{Project, Ran, checkout, run};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Language {
    Python,
    Java,
    TypeScript,
    Rust,
}

pub(super) struct Bench {
    pub(super) project: Project,
    language: Language,
    name: String,
}

impl Bench {
    /// The model and suite in `folder`, and the code in its subfolder for the language.
    pub(super) fn new(folder: &str, language: Language) -> Self {
        Self::with_code(folder, &format!("{language:?}").to_lowercase(), language)
    }

    pub(super) fn with_code(folder: &str, code: &str, language: Language) -> Self {
        let name = folder.rsplit('/').next().unwrap().into();
        let bench = Self { project: Project::new(&[]), language, name };
        bench.copy(&checkout().join(folder), "", false);
        bench.copy(&checkout().join(folder).join(code), "", true);
        if language == Language::TypeScript {
            let runners = checkout().join("examples/runners");
            bench.copy(&runners, "", false);
            std::os::unix::fs::symlink(
                runners.join("node_modules"),
                bench.project.path("node_modules"),
            )
            .unwrap();
        }
        bench
    }

    /// For an example whose model is not named after its folder.
    pub(super) fn with_model(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Leaves out what a person may have emitted or built there.
    fn copy(&self, from: &Path, to: &str, is_deep: bool) {
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            let name = entry.file_name().into_string().unwrap();
            if entry.path().is_file() {
                self.project.write(&format!("{to}{name}"), fs::read(entry.path()).unwrap());
            } else if is_deep && !["tests", "target"].contains(&&*name) {
                self.copy(&entry.path(), &format!("{to}{name}/"), true);
            }
        }
    }

    pub(super) fn emit(&self) -> Ran {
        let name = &self.name;
        let target = ["pytest", "junit", "vitest", "rust"][self.language as usize];
        self.project
            .oclave(&format!("generate {name}.puml --emit {target} --out tests --module {name}"))
    }

    #[track_caller]
    pub(super) fn replace(&self, file: &str, old: &str, new: &str) {
        let text = self.project.read(file);
        assert!(text.contains(old), "no {old:?} in {file}:\n{text}");
        self.project.write(file, text.replace(old, new));
    }

    /// Runs a shell line in the project. `$JUNIT` is JUnit's class path.
    fn shell(&self, line: &str) -> Ran {
        run(self
            .project
            .command("sh")
            .args(["-ec", line])
            .env("JUNIT", checkout().join(".tools/junit/*"))
            .env("PYTHONDONTWRITEBYTECODE", "1")
            .env("NO_COLOR", "1")
            .env_remove("CARGO_TARGET_DIR"))
    }

    /// Whatever the runner says is on standard output.
    pub(super) fn test(&self) -> Ran {
        self.shell(match self.language {
            Language::Python => "pytest -ra tests",
            Language::Java => {
                "javac -J-XX:TieredStopAtLevel=1 -Xlint:all,-path -Werror -cp \"$JUNIT\" -d classes */*.java
                 java -XX:TieredStopAtLevel=1 -cp \"classes:$JUNIT\" org.junit.platform.console.ConsoleLauncher \
                   --scan-classpath classes --fail-if-no-tests --disable-ansi-colors"
            }
            Language::TypeScript => "node_modules/.bin/vitest run --no-cache 2>&1",
            Language::Rust => "cargo test --offline --tests 2>&1",
        })
    }

    /// The language's usual formatter, linter and type checker, as they come.
    pub(super) fn lint(&self) -> Ran {
        self.shell(match self.language {
            Language::Python => "ruff format --diff .; ruff check .; MYPYPATH=. mypy --strict tests",
            Language::Java => {
                "cp -r tests formatted; google-java-format --replace formatted/*.java
                 diff -ru tests formatted; rm -r formatted"
            }
            Language::TypeScript => {
                "PATH=node_modules/.bin:$PATH; cp -r tests formatted; prettier --write formatted
                 diff -ru tests formatted; rm -r formatted; eslint ./*.ts tests
                 tsc --noEmit --strict --skipLibCheck --target es2022 --module nodenext tests/*.ts"
            }
            Language::Rust => "rustfmt --check --edition 2024 tests/*/main.rs; cargo clippy --offline --tests -- -D warnings",
        })
    }

    /// Expects the tests to fail while `old` in `file` is `new`, and gives their output.
    #[track_caller]
    pub(super) fn catches(&self, file: &str, old: &str, new: &str) -> Ran {
        let original = self.project.read(file);
        self.replace(file, old, new);
        let ran = self.test().exits(if self.language == Language::Rust { 101 } else { 1 });
        self.project.write(file, original);
        // A fault that the compiler refuses would prove nothing.
        ran.prints(
            ["FAILED", "tests failed", "FAIL", "test result: FAILED"][self.language as usize],
        )
    }
}
