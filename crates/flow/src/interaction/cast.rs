//! The lifelines of an interaction.

use oclave_model::{Diagnostic, Name, Reference, Symbol, TextRange, TextSize};
use oclave_syntax::diagram::Text;
use rustc_hash::FxHashMap;

use crate::spelling::{is_near_miss, near_miss};
use crate::words::one_line;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Who(pub(super) usize);

impl Who {
    /// The edge of the diagram, as in `[->`.
    pub(super) const EDGE: Who = Who(0);
}

pub(super) struct Lifeline {
    /// What is drawn, without markup.
    pub(super) words: Name,
    /// The object's name: `a` in `"a : Account"`.
    pub(super) name: Text,
    pub(super) class: Option<Text>,
    /// An actor, or the edge of the diagram.
    pub(super) is_outside: bool,
    /// Where its name in arrows is declared.
    declaration: TextRange,
}

pub(super) struct Cast {
    pub(super) lifelines: Vec<Lifeline>,
    /// By the name that arrows use.
    codes: FxHashMap<Name, Who>,
    pub(super) references: Vec<Reference>,
}

impl std::ops::Index<Who> for Cast {
    type Output = Lifeline;

    fn index(&self, who: Who) -> &Lifeline {
        &self.lifelines[who.0]
    }
}

impl Cast {
    pub(super) fn new() -> Self {
        let edge = Lifeline {
            words: Name::new_static("the outside"),
            name: Text::default(),
            class: None,
            is_outside: true,
            declaration: TextRange::default(),
        };
        Self { lifelines: vec![edge], codes: FxHashMap::default(), references: Vec::new() }
    }

    /// The first declaration of a name counts.
    pub(super) fn declare(&mut self, code: &Text, display: Option<&Text>, is_actor: bool) -> Who {
        let next = Who(self.lifelines.len());
        let who = *self.codes.entry(code.text.clone()).or_insert(next);
        if who == next {
            let drawn = display.unwrap_or(code);
            let (name, class) = split_class(drawn);
            let is_name =
                |name: &Text| !name.text.is_empty() && !name.text.contains(char::is_whitespace);
            let name = Some(name).filter(is_name).unwrap_or_else(|| code.clone());
            let words = Some(one_line(&drawn.text)).filter(|words| !words.is_empty());
            let words = words.map_or_else(|| code.text.clone(), Name::from);
            // An object that has its lifeline's name is renamed with it.
            if name.range != code.range {
                let alike = (name.text == code.text).then_some(code.range);
                let symbols = [name.range].into_iter().chain(alike).map(Symbol::Local);
                self.references
                    .extend(symbols.map(|symbol| Reference { range: name.range, symbol }));
            }
            self.lifelines.push(Lifeline {
                words,
                name,
                class,
                is_outside: is_actor,
                declaration: code.range,
            });
        }
        self.references
            .push(Reference { range: code.range, symbol: Symbol::Local(self[who].declaration) });
        who
    }

    pub(super) fn mention(&mut self, code: Option<&Text>) -> Who {
        code.map_or(Who::EDGE, |code| self.declare(code, None, false))
    }

    /// The lifelines from position `declared` on were only mentioned. One that is mentioned once or twice,
    /// and is nearly a declared one, is probably that.
    pub(super) fn near_misses(&self, declared: usize) -> Vec<Diagnostic> {
        let mut codes: Vec<_> = self.codes.iter().map(|(code, who)| (*who, code)).collect();
        codes.sort_unstable();
        let (known, mentioned) = codes.split_at(codes.partition_point(|(who, _)| who.0 < declared));
        let slips = mentioned.iter().flat_map(|&(who, code)| {
            let meant = known.iter().find(|(_, meant)| is_near_miss(code, meant, true))?;
            let is_own =
                |reference: &&Reference| reference.symbol == Symbol::Local(self[who].declaration);
            let mentions: Vec<_> = self.references.iter().filter(is_own).collect();
            (mentions.len() <= 2).then(|| {
                mentions.into_iter().map(|it| near_miss("participant", (code, it.range), meant.1))
            })
        });
        slips.flatten().collect()
    }

    /// Runs `read` on another diagram's text, whose lifelines are ours where their objects have the same name.
    pub(super) fn borrowed<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let codes = std::mem::take(&mut self.codes);
        let references = self.references.len();
        let result = read(self);
        self.codes = codes;
        self.references.truncate(references);
        result
    }

    /// The first lifeline that stands for the same object as `who`.
    pub(super) fn original(&self, who: Who) -> Who {
        let same = |other: &Lifeline| {
            other.name.text == self[who].name.text && other.is_outside == self[who].is_outside
        };
        self.lifelines.iter().position(same).map_or(who, Who)
    }
}

/// Splits `name : Class`, where the class may be qualified and the whole may be underlined.
fn split_class(drawn: &Text) -> (Text, Option<Text>) {
    let text = drawn.as_str();
    let part = |part: &str| {
        let part = part.trim_matches(|letter: char| letter.is_whitespace() || letter == '"');
        let part = part
            .trim_start_matches("<u>")
            .trim_end_matches("</u>")
            .trim_start_matches("__")
            .trim_end_matches("__");
        let part = part.trim_start_matches("\\n").trim_end_matches("\\n").trim();
        let offset = TextSize::new((part.as_ptr() as usize - text.as_ptr() as usize) as u32);
        Text {
            text: part.into(),
            range: TextRange::at(drawn.range.start() + offset, TextSize::of(part)),
        }
    };
    match text.split_once(':').filter(|(_, class)| !class.starts_with(':')) {
        Some((name, class)) => (part(name), Some(part(class))),
        None => (part(text), None),
    }
}
