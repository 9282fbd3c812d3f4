//! Names that are probably slips of the keyboard. PlantUML draws each as something new.

use oclave_model::{Code, Diagnostic, TextRange};

/// A shorter name differs from others by one letter too easily.
const SHORTEST_MISSPELLING: usize = 4;

/// Whether `written` differs from `meant` only in case, or by one letter if `meant` is declared.
pub(crate) fn is_near_miss(written: &str, meant: &str, is_declared: bool) -> bool {
    if written.len() < SHORTEST_MISSPELLING || written.len().abs_diff(meant.len()) > 2 {
        return false;
    }
    let (lower, lower_meant) = (written.to_lowercase(), meant.to_lowercase());
    lower == lower_meant
        || is_declared
            && strsim::osa_distance(&lower, &lower_meant) == 1
            && series(meant) != series(written)
}

/// `kind` is what PlantUML takes the name for.
pub(crate) fn near_miss(
    kind: &str,
    (written, range): (&str, TextRange),
    meant: &str,
) -> Diagnostic {
    Diagnostic::warning(
        Code::UnknownName,
        range,
        format!("`{written}` is drawn as a {kind} of its own, beside `{meant}`"),
    )
    .with_help(format!("Did you mean `{meant}`?"))
    .with_fix(format!("Change to `{meant}`"), range, meant)
}

/// A name without its number or letter: `state1` and `stateB` are members of a series, not slips.
fn series(name: &str) -> String {
    let mut letters: Vec<char> = name.chars().filter(|c| !c.is_numeric()).collect();
    if let [.., before, last] = letters[..]
        && (!before.is_alphabetic() || before.is_lowercase() && last.is_uppercase())
    {
        letters.pop();
    }
    letters.into_iter().collect()
}
