//! Which files a target has, what they are called, and where the code under test is.

use serde::Serialize;

use super::text::{is_keyword, pascal, snake};
use super::{Owner, Refusal, Request, Target};

#[derive(Serialize)]
pub(super) struct Plan {
    /// The code under test, as the target imports it.
    pub(super) module: String,
    /// What the names of the files start with.
    stem: String,
    /// The Java package of the tests; in Python, `.` if they are in a package.
    package: String,
    #[serde(skip)]
    pub(super) outputs: Vec<Output>,
}

pub(super) struct Output {
    pub(super) path: String,
    pub(super) template: &'static str,
    pub(super) source: &'static str,
    pub(super) owner: Owner,
}

/// The four files of every target, with `*` for the stem.
macro_rules! outputs {
    ($stem:expr, $folder:literal, $tests:literal, $default:literal, $driver:literal, $support:literal) => {
        vec![
            outputs!($stem, $folder, $tests, "tests.jinja", Oclave),
            outputs!($stem, $folder, $default, "default_driver.jinja", Oclave),
            outputs!($stem, $folder, $driver, "driver.jinja", User),
            outputs!($stem, $folder, $support, "support.jinja", Oclave),
        ]
    };
    ($stem:expr, $folder:literal, $path:literal, $template:literal, $owner:ident) => {
        Output {
            path: $path.replace('*', $stem),
            template: $template,
            source: include_str!(concat!("../../templates/", $folder, "/", $template)),
            owner: Owner::$owner,
        }
    };
}

impl Plan {
    pub(super) fn new(request: &Request<'_>) -> Result<Self, Refusal> {
        let file = request.model_file;
        let file_stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
        let ascii: String = file_stem.chars().filter(char::is_ascii).collect();
        let stem = if request.target == Target::Junit { pascal(&ascii) } else { snake(file_stem) };
        let mut module = request.module.map_or_else(|| snake(file_stem), str::to_owned);
        let mut package = String::new();
        let outputs = match request.target {
            Target::Pytest => {
                package.extend((request.existing)("__init__.py").map(|_| '.'));
                outputs!(
                    &stem,
                    "pytest",
                    "test_*.py",
                    "*_default_driver.py",
                    "*_driver.py",
                    "oclave_support.py"
                )
            }
            Target::Junit => {
                package = java_package(&module);
                outputs!(
                    &stem,
                    "junit",
                    "*ModelTest.java",
                    "*DefaultDriver.java",
                    "*Driver.java",
                    "Oclave.java"
                )
            }
            Target::Vitest => {
                module = script_specifier(&module, request);
                outputs!(
                    &stem,
                    "vitest",
                    "*.test.ts",
                    "*.default-driver.ts",
                    "*.driver.ts",
                    "oclave-support.ts"
                )
            }
            Target::Rust => {
                module = module.replace('-', "_");
                outputs!(
                    &stem,
                    "rust",
                    "*_model/main.rs",
                    "*_model/default_driver.rs",
                    "*_model/driver.rs",
                    "*_model/oclave.rs"
                )
            }
        };
        if request.target == Target::Rust && !module.split("::").all(is_identifier) {
            return Err(Refusal(format!(
                "`{module}` is not a crate or a path in one. Name it with --module."
            )));
        }
        Ok(Self { module, stem, package, outputs })
    }
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|it: char| it.is_alphabetic() || it == '_')
        && name.chars().all(unicode_ident::is_xid_continue)
}

/// The module without the class that it may end in.
fn java_package(module: &str) -> String {
    let is_package = |it: &&str| {
        is_identifier(it) && !it.starts_with(char::is_uppercase) && !is_keyword(it, Target::Junit)
    };
    module.split('.').take_while(is_package).collect::<Vec<_>>().join(".")
}

/// A bare name is a file near the tests if there is one, and otherwise a package.
fn script_specifier(module: &str, request: &Request<'_>) -> String {
    let module = module.strip_suffix(".ts").unwrap_or(module);
    let folders: &[&str] =
        if module.starts_with('.') { &[""] } else { &["./", "../", "../src/", "../../src/"] };
    let mut places = folders
        .iter()
        .flat_map(|folder| [format!("{folder}{module}"), format!("{folder}{module}/index")]);
    let exists = |place: &String| {
        ["ts", "tsx", "js"]
            .iter()
            .any(|ending| (request.existing)(&format!("{place}.{ending}")).is_some())
    };
    places.find(exists).map_or_else(|| module.to_owned(), |place| format!("{place}.js"))
}
