//! A suite as tests that run on real code.

mod driver;
mod forms;
mod layout;
mod plan;
mod rust;
mod script;
mod target;
mod term;
mod text;

use std::collections::BTreeSet;

use crate::seal;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment};
use oclave_generate::Report;
use serde::Serialize;

use driver::Driver;
use plan::{Output, Plan};
use script::Test;
pub use target::Target;
use term::Term;
use text::Names;

pub struct Request<'a> {
    pub target: Target,
    /// The code under test. Without it, the model file's stem.
    pub module: Option<&'a str>,
    /// The model's file name, such as `atm.puml`.
    pub model_file: &'a str,
    /// The text of a file by its path from the output folder, which may start with `../`.
    pub existing: &'a dyn Fn(&str) -> Option<String>,
    /// The user's own template for a name such as `pytest/tests.jinja`.
    pub templates: &'a dyn Fn(&str) -> Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// From the output folder. It may name a subfolder that does not exist yet.
    pub path: String,
    pub text: String,
    pub owner: Owner,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Oclave,
    /// Created once, and never written again.
    User,
}

/// Why nothing may be written, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(pub String);

/// What templates see.
#[derive(Serialize)]
struct Description<'a> {
    model_file: String,
    plan: &'a Plan,
    driver: Driver,
    rust: Option<rust::Bound>,
    tests: Vec<Test>,
    /// The identifiers that the tests use.
    words: BTreeSet<String>,
}

/// The files that are missing or out of date. The report must cover every diagram of the model file.
pub fn emit(report: &Report, request: &Request<'_>) -> Result<Vec<File>, Refusal> {
    let (target, plan) = (request.target, Plan::new(request)?);
    let description = Serde(describe(report, request, &plan)?);
    let description = minijinja::Value::from(description);
    let mut files = Vec::new();
    for output @ Output { path, owner, .. } in &plan.outputs {
        let old = (request.existing)(path);
        if *owner == Owner::User && old.is_some() {
            continue;
        }
        let mut text = render(output, request, &description)?;
        if *owner == Owner::Oclave {
            text = seal::sealed(&text, [if target == Target::Pytest { "# " } else { "// " }, ""]);
        }
        if old.map_or(Ok(true), |old| seal::is_outdated(path, &old, &text))? {
            files.push(File { path: path.clone(), text, owner: *owner });
        }
    }
    Ok(files)
}

fn describe<'a>(
    report: &Report,
    request: &Request<'_>,
    plan: &'a Plan,
) -> Result<Description<'a>, Refusal> {
    let target = request.target;
    let mut driver = Driver::new(report, target);
    let bound = (target == Target::Rust).then(|| rust::bind(&mut driver, &plan.module, request));
    let mut names = Names::new(target);
    let prefix = if target == Target::Pytest { "test " } else { "" };
    let tests = report.tests.iter().map(|case| {
        Test::new(case, names.fresh(&format!("{prefix}{}", case.run.name)), &driver, target)
    });
    let tests: Vec<_> = tests.collect();
    let mut words = BTreeSet::new();
    for section in tests.iter().flat_map(|test| &test.sections) {
        section.statements.iter().for_each(|statement| statement.add_words(target, &mut words));
    }
    Ok(Description {
        model_file: text::prose(request.model_file),
        plan,
        driver,
        rust: bound.transpose()?,
        tests,
        words,
    })
}

fn render(
    output: &Output,
    request: &Request<'_>,
    description: &minijinja::Value,
) -> Result<String, Refusal> {
    let target = request.target;
    let name = format!("{target}/{}", output.template);
    let own = (request.templates)(&name).map(|own| own.trim_start_matches('\u{feff}').to_owned());
    let source = own.as_deref().unwrap_or(output.source);
    let rendered = environment(target)
        .and_then(|environment| environment.render_named_str(&name, source, description.clone()));
    let code = rendered.map_err(|error| Refusal(format!("a template has a fault: {error}")))?;
    let code = if target == Target::Junit { text::ascii_java(&code) } else { code };
    // The support file has no model text in it, and needs no layout.
    // Nor does Rust's default driver, whose closures rustfmt is told to skip.
    let is_fixed = output.template == "support.jinja"
        || target == Target::Rust && output.template == "default_driver.jinja";
    Ok(if is_fixed { format!("{}\n", code.trim_end()) } else { layout::laid_out(&code, target) })
}

fn environment(target: Target) -> Result<Environment<'static>, minijinja::Error> {
    let mut environment = Environment::new();
    environment.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.set_undefined_behavior(minijinja::UndefinedBehavior::Strict);
    environment.add_filter("code", move |term: Serde<Term>| term.spelled(target));
    environment.add_filter("quoted", move |text: &str| text::quoted(text, target));
    environment.add_filter("prose", |text: &str| text::prose(text));
    Ok(environment)
}
