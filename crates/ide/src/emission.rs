//! A suite as files for a test runner or a tester.

use std::path::{Path, PathBuf};

use oclave_emit::{code, plan};
use oclave_generate::Report;
use oclave_model::normalize;
use serde::Deserialize;

use crate::{Declined, NewFile};

/// `[emit]` in `oclave.toml`, or the same from a command. Paths are absolute.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EmitOptions {
    pub target: Option<String>,
    pub out: Option<PathBuf>,
    pub module: Option<String>,
    /// A folder whose files take the place of oclave's own templates.
    pub templates: Option<PathBuf>,
}

#[derive(Clone, Copy)]
enum Target {
    Code(code::Target),
    Plan(plan::Format),
}

fn targets() -> impl Iterator<Item = (&'static str, Target)> {
    let code = code::Target::ALL.into_iter().map(|it| (it.name(), Target::Code(it)));
    code.chain(plan::Format::ALL.map(|it| (it.name(), Target::Plan(it))))
}

pub fn target_names() -> Vec<&'static str> {
    targets().map(|(name, _)| name).collect()
}

/// Gives the text of a file that exists.
pub type Reader<'a> = &'a dyn Fn(&Path) -> Option<String>;

pub(crate) struct Emission {
    target: Target,
    model: PathBuf,
    out: PathBuf,
    options: EmitOptions,
}

impl Emission {
    /// `None` if no target is asked for.
    pub(crate) fn new(model: &Path, options: EmitOptions) -> Result<Option<Self>, Declined> {
        let Some(name) = &options.target else { return Ok(None) };
        let (_, target) = targets().find(|(known, _)| known == name).ok_or_else(|| {
            Declined::Request(format!(
                "there is no target `{name}`; the targets are {}",
                target_names().join(", ")
            ))
        })?;
        let out = options.out.clone().unwrap_or_else(|| model.with_file_name("tests"));
        Ok(Some(Self { target, model: model.into(), out, options }))
    }

    /// Those that are missing or out of date.
    pub(crate) fn files(&self, report: &Report, read: Reader) -> Result<Vec<NewFile>, Declined> {
        let name = self.model.file_name().unwrap_or_default().to_string_lossy();
        match self.target {
            Target::Code(target) => self.code(report, target, &name, read),
            Target::Plan(format) => {
                let path = self.out.join(&*name).with_extension(format.extension());
                let shown = path.file_name().unwrap_or_default().to_string_lossy();
                let text = plan::text(report, format, &name, (&shown, read(&path).as_deref()));
                let text = text.map_err(|refusal| Declined::Request(refusal.0))?;
                Ok(Vec::from_iter(text.map(|text| NewFile { path, text })))
            }
        }
    }

    fn code(
        &self,
        report: &Report,
        target: code::Target,
        model_file: &str,
        read: Reader,
    ) -> Result<Vec<NewFile>, Declined> {
        let place = |path: &str| normalize(&self.out.join(path));
        let request = code::Request {
            target,
            module: self.options.module.as_deref(),
            model_file,
            existing: &|path| read(&place(path)),
            templates: &|name| read(&self.options.templates.as_ref()?.join(name)),
        };
        let files = code::emit(report, &request).map_err(|refusal| Declined::Request(refusal.0))?;
        Ok(files
            .into_iter()
            .map(|file| NewFile { path: place(&file.path), text: file.text })
            .collect())
    }
}
