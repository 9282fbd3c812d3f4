//! What can be read from a label without knowing its language.

use itertools::Itertools;
use oclave_model::Name;

/// Keys are parts of ids and test names, so they stay short.
const KEY_WORDS: usize = 7;

const OPERATOR_WORDS: [(&str, &str); 11] = [
    (">=", "at_least"),
    ("<=", "at_most"),
    ("<>", "is_not"),
    ("!=", "is_not"),
    ("==", "is"),
    ("->", ""),
    (":=", ""),
    (">", "above"),
    ("<", "below"),
    ("=", "is"),
    ("!", "not"),
];

/// `b > amount` gives `b_above_amount`.
pub fn key_of(text: &str) -> Name {
    let mut key = String::with_capacity(text.len() + 8);
    let mut rest = text;
    let mut after_lower_case = false;
    while let Some(letter) = rest.chars().next() {
        let mut length = letter.len_utf8();
        if letter.is_alphanumeric() {
            if after_lower_case && letter.is_uppercase() {
                key.push('_');
            }
            key.extend(letter.to_lowercase());
        } else {
            key.push('_');
            if let Some((operator, word)) =
                OPERATOR_WORDS.iter().find(|(operator, _)| rest.starts_with(operator))
            {
                length = operator.len();
                key.extend([word, "_"]);
            }
        }
        after_lower_case = letter.is_lowercase();
        rest = &rest[length..];
    }
    let key = key.split('_').filter(|word| !word.is_empty()).take(KEY_WORDS).join("_");
    if key.is_empty() { Name::new_static("unnamed") } else { key.into() }
}

/// A label as one line of plain text.
pub(crate) fn one_line(label: &str) -> String {
    oclave_syntax::markup::plain(label).split_whitespace().join(" ")
}

/// A guard's words, without the square brackets that some authors add.
pub(crate) fn guard_words(label: &str) -> String {
    let words = one_line(label);
    match words.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')) {
        Some(inner) if !inner.contains(['[', ']']) => inner.trim().to_owned(),
        _ => words,
    }
}

/// How the words for a branch without a guard begin.
pub(crate) const UNLABELLED: &str = "the branch with";

/// Words that only mean something next to the message before them, and so are a new condition each time.
const RELATIVE_WORDS: [&str; 17] = [
    "",
    "xor",
    "yes",
    "no",
    "true",
    "false",
    "ok",
    "nok",
    "else",
    "otherwise",
    "success",
    "successful",
    "failure",
    "fail",
    "failed",
    "error",
    "default",
];

/// The condition that a guard in words speaks of, and whether it affirms it: `not found` and `Found?` are
/// one condition, as are `x != 0` and `x == 0`.
pub(crate) fn proposition_of(words: &str) -> Option<(String, bool)> {
    let text = words.to_lowercase();
    let text = text.trim().trim_end_matches(['?', '.']).trim_end();
    let text = text.strip_prefix("if ").unwrap_or(text);
    let is_compound = [" and ", " or ", "&&", "||", ","].iter().any(|joint| text.contains(joint));
    let mut sense = true;
    let mut text = text.to_owned();
    if !is_compound {
        if let Some(rest) = text.strip_prefix("not ").or_else(|| text.strip_prefix('!')) {
            (text, sense) = (rest.to_owned(), false);
        }
        for (negative, positive) in [("!=", "="), ("<>", "="), (" not ", " ")] {
            if text.matches(negative).count() == 1 {
                (text, sense) = (text.replace(negative, positive), !sense);
            }
        }
    }
    let text: String = text.replace("==", "=").split_whitespace().collect();
    let is_relative = RELATIVE_WORDS.contains(&text.as_str()) || words.starts_with(UNLABELLED);
    (!is_relative).then_some((text, sense))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_spell_out_operators() {
        assert_eq!(key_of("b > amount"), "b_above_amount");
        assert_eq!(key_of("loanCopy <> null"), "loan_copy_is_not_null");
        assert_eq!(key_of("items->isEmpty()"), "items_is_empty");
        assert_eq!(key_of("Größe ≥ 3"), "größe_3");
        assert_eq!(key_of("..."), "unnamed");
    }

    #[test]
    fn opposite_words_are_one_condition() {
        let opposite = |one: &str, other: &str| {
            let ((one, sense), (other, other_sense)) =
                (proposition_of(one).unwrap(), proposition_of(other).unwrap());
            one == other && sense != other_sense
        };
        assert!(opposite("Found?", "not found"));
        assert!(opposite("x != 0", "x==0"));
        assert!(opposite("user is known", "user is not known"));
        assert!(!opposite("not a and b", "a and b"));
        assert_eq!(proposition_of("Success"), None);
    }
}
