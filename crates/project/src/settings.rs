//! `oclave.toml`.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use oclave_model::normalize;
use serde::Deserialize;

use crate::{FileError, SETTINGS_FILE};

/// Paths are absolute once read.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    pub include_paths: Vec<PathBuf>,
    /// Empty for oclave's own defaults.
    pub criteria: Vec<String>,
    /// The number that stands for `*` in a multiplicity.
    pub many: NonZeroU32,
    pub emit: Emit,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Emit {
    pub target: Option<String>,
    pub out: Option<PathBuf>,
    pub module: Option<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            include_paths: Vec::new(),
            criteria: Vec::new(),
            many: const { NonZeroU32::new(oclave_model::Settings::DEFAULT_MANY).unwrap() },
            emit: Emit::default(),
        }
    }
}

impl Settings {
    pub fn read(root: &Path) -> Result<Self, FileError> {
        let path = root.join(SETTINGS_FILE);
        if !path.exists() {
            return Ok(Self::default());
        }
        let mut settings: Self = toml::from_str(&crate::read(&path)?)
            .map_err(|error| FileError::new(&path, error.to_string().trim_end()))?;
        for folder in settings.include_paths.iter_mut().chain(&mut settings.emit.out) {
            *folder = normalize(&root.join(&folder));
        }
        Ok(settings)
    }
}
