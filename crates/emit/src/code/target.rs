//! The test frameworks.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Pytest,
    Junit,
    Vitest,
    Rust,
}

impl Target {
    pub const ALL: [Self; 4] = [Self::Pytest, Self::Junit, Self::Vitest, Self::Rust];

    pub fn name(self) -> &'static str {
        ["pytest", "junit", "vitest", "rust"][self as usize]
    }
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl FromStr for Target {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|target| target.name() == name);
        found.ok_or_else(|| format!("`{name}` is not one of pytest, junit, vitest and rust"))
    }
}
