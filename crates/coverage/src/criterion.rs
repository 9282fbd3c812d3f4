//! The criteria, by the names that users give them.

use std::str::FromStr;

use itertools::Itertools;

macro_rules! criteria {
    ($($variant:ident = $name:literal,)*) => {
        /// Generation aims at obligations in this order, so whole paths come first.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Criterion { $($variant,)* }

        impl Criterion {
            pub const ALL: &[Criterion] = &[$(Criterion::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Criterion::$variant => $name,)* }
            }
        }
    };
}

criteria! {
    Amp = "amp",
    CompleteSequence = "complete-sequence",
    TransitionPair = "transition-pair",
    Transition = "transition",
    State = "state",
    Cond = "cond",
    Eml = "eml",
    Fp = "fp",
    Coll = "coll",
    Boundary = "boundary",
    Discard = "discard",
    Aem = "aem",
    Gn = "gn",
    Ca = "ca",
    Invalid = "invalid",
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Criteria(u32);

impl Criteria {
    /// The default for a file that has constraints and no behaviour.
    pub fn of_classes() -> Self {
        [Criterion::Aem, Criterion::Gn, Criterion::Ca].into_iter().collect()
    }

    /// Whether any of them asks something of a class diagram.
    pub fn concern_classes(self) -> bool {
        self.0 & Self::of_classes().0 != 0 || self.contains(Criterion::Invalid)
    }

    pub fn contains(self, criterion: Criterion) -> bool {
        self.0 & (1 << criterion as u32) != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Criterion> {
        Criterion::ALL.iter().copied().filter(move |&criterion| self.contains(criterion))
    }
}

impl Default for Criteria {
    fn default() -> Self {
        use Criterion::*;
        [Amp, Transition, State, Cond, Eml, Fp, Coll, Boundary].into_iter().collect()
    }
}

impl FromIterator<Criterion> for Criteria {
    fn from_iter<I: IntoIterator<Item = Criterion>>(criteria: I) -> Self {
        Self(criteria.into_iter().fold(0, |set, criterion| set | 1 << criterion as u32))
    }
}

/// Reads names separated by commas.
impl FromStr for Criteria {
    type Err = String;

    fn from_str(names: &str) -> Result<Self, String> {
        let named = |name: &str| {
            let found =
                Criterion::ALL.iter().copied().find(|it| it.name().eq_ignore_ascii_case(name));
            found.ok_or_else(|| {
                let known = Criterion::ALL.iter().map(|it| it.name()).sorted().join(", ");
                format!("there is no criterion `{name}`; the criteria are {known}")
            })
        };
        names.split(',').map(str::trim).map(named).collect()
    }
}
