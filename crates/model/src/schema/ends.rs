//! What one end of an association says.

use oclave_syntax::diagram::Text;
use oclave_syntax::diagram::structure::{self, Head};

use super::builder::{DraftIndex, Site};
use super::types::read_multiplicity;
use crate::ir::{Multiplicity, PropertyId};
use crate::names::{is_identifier, range_of};
use crate::{Name, TextRange};

/// It becomes a property of the class at the other end.
#[derive(Clone)]
pub(super) struct End<'db> {
    pub(super) class: DraftIndex,
    /// The role if one is written, and else the class name.
    pub(super) site: Site,
    pub(super) role: Option<Name>,
    pub(super) multiplicity: Option<Multiplicity>,
    pub(super) head: Head,
    pub(super) is_ordered: bool,
    pub(super) is_non_unique: bool,
    pub(super) is_read_only: bool,
    /// Written beside this end's class, to select among the objects at the other end.
    pub(super) qualifier: Option<(usize, &'db Text)>,
    /// The part of the quoted text that is no multiplicity, role or property.
    pub(super) unread: Option<TextRange>,
    /// Where the end is drawn again with its role.
    pub(super) repeats: Vec<Site>,
    pub(super) property: Option<PropertyId>,
}

impl<'db> End<'db> {
    pub(super) fn bare(class: DraftIndex, site: Site) -> Self {
        Self {
            class,
            site,
            role: None,
            multiplicity: None,
            head: Head::None,
            is_ordered: false,
            is_non_unique: false,
            is_read_only: false,
            qualifier: None,
            unread: None,
            repeats: Vec::new(),
            property: None,
        }
    }

    pub(super) fn read(class: DraftIndex, sheet: usize, written: &'db structure::End) -> Self {
        let mut end = Self::bare(class, Site { sheet, range: written.name.range });
        end.head = written.head;
        end.qualifier = written.qualifier.as_ref().map(|text| (sheet, text));
        [&written.role, &written.quoted].into_iter().flatten().for_each(|text| end.read_text(text));
        end.multiplicity = end.multiplicity.or(match written.head {
            Head::ZeroOrOne => Some(Multiplicity::OPTIONAL),
            Head::ExactlyOne => Some(Multiplicity::ONE),
            Head::ZeroOrMany => Some(Multiplicity::MANY),
            Head::OneOrMany => Some(Multiplicity { lower: 1, upper: None }),
            _ => None,
        });
        end
    }

    fn read_text(&mut self, text: &Text) {
        let range = |part| range_of(&text.text, part) + text.range.start();
        let mut rest = text.as_str();
        let mut roles = (None, 0);
        while let Some(word) = next_word(&mut rest) {
            let bare = word.trim_start_matches(['+', '-', '#', '~', '/']);
            if word.starts_with('{') {
                word.split(|c: char| !c.is_alphabetic()).for_each(|it| self.read_property(it));
            } else if self.multiplicity.is_none()
                && let Some(found) = read_multiplicity(word)
            {
                self.multiplicity = Some(found);
            } else if is_identifier(bare) {
                roles = (Some(bare), roles.1 + 1);
            } else if !bare.is_empty() {
                self.unread = Some(range(word));
            }
        }
        match roles {
            (Some(role), 1) if self.role.is_none() => {
                (self.role, self.site.range) = (Some(role.into()), range(role));
            }
            (Some(_), _) => self.unread = Some(text.range),
            _ => {}
        }
    }

    fn read_property(&mut self, word: &str) {
        let is = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(word));
        self.is_ordered |= is(&["ordered", "sequence", "seq", "list"]);
        self.is_non_unique |= is(&["nonunique", "bag", "sequence", "seq", "list"]);
        self.is_read_only |= is(&["readOnly", "frozen"]);
    }

    /// Whether `other` may be this end, drawn again.
    pub(super) fn agrees_with(&self, other: &End) -> bool {
        self.class == other.class
            && (self.role.is_none() || other.role.is_none() || self.role == other.role)
    }

    /// Takes what only the other drawing says.
    pub(super) fn absorb(&mut self, other: End<'db>) {
        match (&self.role, other.role) {
            (None, Some(role)) => (self.role, self.site) = (Some(role), other.site),
            (Some(_), Some(_)) => self.repeats.push(other.site),
            _ => {}
        }
        self.multiplicity = self.multiplicity.or(other.multiplicity);
        self.qualifier = self.qualifier.or(other.qualifier);
        self.is_ordered |= other.is_ordered;
        self.is_non_unique |= other.is_non_unique;
        self.is_read_only |= other.is_read_only;
        if self.head == Head::None {
            self.head = other.head;
        }
    }
}

/// Takes a word, a `{…}`, or a range such as `0 .. 1` from the front of `rest`.
fn next_word<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let is_gap = |c: char| c.is_whitespace() || matches!(c, '[' | ']' | '(' | ')' | ':');
    let mut text = rest.trim_start_matches(is_gap);
    while let Some(after) = text.strip_prefix("\\n") {
        text = after.trim_start_matches(is_gap);
    }
    let first = text.chars().next()?.len_utf8();
    let word_end = |from: usize| {
        text[from..]
            .find(|c| is_gap(c) || matches!(c, '{' | '\\'))
            .map_or(text.len(), |it| from + it)
    };
    let mut end = word_end(first);
    if text.starts_with('{') {
        end = text.find('}').map_or(text.len(), |close| close + 1);
    } else {
        while text[..end].ends_with("..") || text[end..].trim_start().starts_with("..") {
            let next = word_end(text.len() - text[end..].trim_start().len());
            if next == end {
                break;
            }
            end = next;
        }
    }
    *rest = &text[end..];
    Some(&text[..end])
}

/// The role that is written at an end.
pub(crate) fn written_role(written: &structure::End) -> Option<Text> {
    let end = End::read(0, 0, written);
    Some(Text { text: end.role?, range: end.site.range })
}
