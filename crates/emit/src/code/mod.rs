//! A suite as tests that run on real code.

mod target;

use oclave_generate::Report;

pub use target::Target;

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

/// The files that are missing or out of date. The report must cover every diagram of the model file.
pub fn emit(_report: &Report, request: &Request<'_>) -> Result<Vec<File>, Refusal> {
    Err(Refusal(format!("there are no templates for {}", request.target)))
}
