//! What a user sets in the editor. All that belongs to a project is in `oclave.toml`.

use serde::Deserialize;
use serde_json::Value;

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Preferences {
    pub(crate) hints: Hints,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(default)]
pub(crate) struct Hints {
    pub(crate) assumptions: bool,
    pub(crate) coverage: bool,
}

impl Default for Hints {
    fn default() -> Self {
        Self { assumptions: true, coverage: true }
    }
}

impl Preferences {
    /// `None` for settings that have no `oclave` section.
    pub(crate) fn read(settings: &Value) -> Option<serde_json::Result<Self>> {
        settings.get("oclave").map(Self::deserialize)
    }
}
