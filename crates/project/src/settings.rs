//! `oclave.toml`.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use oclave_coverage::Criteria;
use oclave_ide::EmitOptions;
use oclave_model::normalize;
use serde::{Deserialize, Deserializer};

use crate::{FileError, SETTINGS_FILE};

/// Paths are absolute once read.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    pub include_paths: Vec<PathBuf>,
    #[serde(deserialize_with = "criteria")]
    pub criteria: Criteria,
    /// The number that stands for `*` in a multiplicity.
    pub many: NonZeroU32,
    pub emit: EmitOptions,
}

fn criteria<'de, D: Deserializer<'de>>(input: D) -> Result<Criteria, D::Error> {
    Vec::<String>::deserialize(input)?.join(",").parse().map_err(serde::de::Error::custom)
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            include_paths: Vec::new(),
            criteria: Criteria::default(),
            many: const { NonZeroU32::new(oclave_model::Settings::DEFAULT_MANY).unwrap() },
            emit: EmitOptions::default(),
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
        for folder in settings
            .include_paths
            .iter_mut()
            .chain(&mut settings.emit.out)
            .chain(&mut settings.emit.templates)
        {
            *folder = normalize(&root.join(&folder));
        }
        Ok(settings)
    }
}
